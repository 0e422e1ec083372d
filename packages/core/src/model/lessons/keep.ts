import { memo } from "../../base/memo.ts";
import { type Claim, claimOf, relationOf } from "./compare.ts";
import { type Candidate, CLEAR_WORTH, isUsers, type Lesson, type Message, mayOverrule, standingOf } from "./lesson.ts";
import { blocksOf, sentencesOf } from "./prose.ts";
import { plain, signalsFor } from "./signals.ts";
import { keyTerms, sharedCount, termsOf } from "./terms.ts";
import { isQuestion } from "./worth.ts";

const MOST_LESSONS = 40;
const MOST_RECORDED = 40;
const LONGEST_RECORDED = 600;
const ABOUT_TERMS = 24;
/** How much of the message on each side of a passage says what it is about. */
const AROUND = 600;
/** After this much prose, hours of work, only what is clearly a lesson is looked for. */
const LONG_SESSION = 100_000;
const NOT_DONE = ["open", "not", "narration"] as const;

/** Plain data of bounded size, stored with the capture's cursor. */
export interface KeptLessons {
  lessons: Lesson[];
  /** What the agent saved by itself in this session. */
  recorded: string[];
  /** How many characters of prose the session has had. */
  read: number;
}

export const noLessons = (): KeptLessons => ({ lessons: [], recorded: [], read: 0 });

/** Keeps a session's best lessons in `kept`. Each call costs the same however long the session is. */
export class LessonKeeper {
  private readonly claims = memo<Claim>(1000);

  constructor(private readonly kept: KeptLessons) {}

  /** For `Message.least`. */
  get least(): number {
    return Math.max(this.weakest()?.worth ?? 0, this.kept.read > LONG_SESSION ? CLEAR_WORTH : 0);
  }

  /** Call it for every message, also one without candidates: it may report open work as done. */
  add(message: Message, candidates: readonly Candidate[], turn: number, time: number): void {
    this.kept.read += message.text.length;
    if (message.source !== "plan") this.closeReported(message);
    const by = isUsers(message.source) ? "user" : "agent";
    for (const candidate of candidates) {
      // A plugin's extractor is held to this too.
      const kind = candidate.kind === "rule" && by === "agent" ? "decision" : candidate.kind;
      this.offer({ ...candidate, kind, by, turn, time, said: 1, about: [] }, message.text);
    }
  }

  /** The agent saved this text with cpr, so it needs no lesson. */
  recorded(text: string): void {
    const short = text.slice(0, LONGEST_RECORDED);
    this.kept.recorded = [...this.kept.recorded, short].slice(-MOST_RECORDED);
    this.drop((lesson) => this.relation(lesson.text, short) === "repeats");
  }

  /** A task was closed, or a commit made, with this title. */
  finished(title: string): void {
    if (!this.hasOpenWork()) return;
    const words = termsOf(title);
    const terms = new Set(words);
    const phrases = words.slice(2).map((_, at) => words.slice(at, at + 3).join(" "));
    this.drop(({ kind, text }) => {
      if (kind !== "open") return false;
      const open = this.claim(text).terms;
      const shared = sharedCount(terms, open);
      if (shared < 2) return false;
      if (shared >= Math.min(terms.size, open.size) / 2) return true;
      // Two long sentences about one thing share its name, and little else.
      const inOrder = termsOf(text).join(" ");
      return phrases.some((phrase) => inOrder.includes(phrase));
    });
  }

  /** A commit or a push went through, which ends the work that only waited for one. */
  shipped(step: "commit" | "push"): void {
    if (!this.hasOpenWork()) return;
    const waits =
      step === "commit"
        ? /\b(?:un|not (?:yet |been )*)committed|[未没沒]有?提交/i
        : /\b(?:un|not (?:yet |been )*)pushed|(?:to|for) `?(?:git )?push|[未没沒]有?推送/i;
    this.drop(({ kind, text }) => kind === "open" && waits.test(text));
  }

  /** This turn and those after it were taken back. */
  rewind(turn: number): void {
    this.drop((lesson) => lesson.turn >= turn && lesson.said === 1);
  }

  private offer(lesson: Lesson, message: string): void {
    const { lessons, recorded } = this.kept;
    const weakest = this.weakest();
    if (weakest && lesson.worth < weakest.worth) return;
    if (recorded.some((text) => this.relation(lesson.text, text) === "repeats")) return;

    const same =
      lessons.find(({ text }) => text === lesson.text) ??
      lessons.find(({ text }) => this.relation(lesson.text, text) === "repeats");
    if (same) {
      const said = same.said + (same.turn === lesson.turn ? 0 : 1);
      const better = (standingOf(lesson) - standingOf(same) || lesson.worth - same.worth) > 0;
      Object.assign(same, better ? { ...lesson, about: same.about } : { turn: lesson.turn, time: lesson.time }, {
        said,
      });
      return;
    }
    this.drop(
      (old) =>
        old.turn < lesson.turn && mayOverrule(lesson, old) && this.relation(lesson.text, old.text) === "contradicts",
    );
    if (weakest && this.kept.lessons.length >= MOST_LESSONS) this.drop((old) => old === weakest);
    const at = Math.max(message.indexOf(lesson.text.slice(-20)), 0);
    lesson.about = keyTerms(message.slice(Math.max(at - AROUND - lesson.text.length, 0), at + AROUND), ABOUT_TERMS);
    this.kept.lessons.push(lesson);
  }

  private closeReported({ text, source }: Message): void {
    if (!this.hasOpenWork()) return;
    const signals = signalsFor(text);
    if (!signals.has("done", text.toLowerCase())) return;
    for (const block of blocksOf(text, isUsers(source), signals).filter(({ text }) =>
      signals.has("done", text.toLowerCase()),
    ))
      for (const sentence of sentencesOf(block.text)) {
        const words = plain(sentence);
        if (signals.has("done", words) && !signals.has(NOT_DONE, words) && !isQuestion(words)) this.finished(sentence);
      }
  }

  /** The one that makes room, once the list is full. */
  private weakest(): Lesson | undefined {
    const { lessons } = this.kept;
    return lessons.length < MOST_LESSONS ? undefined : lessons.reduce((a, b) => (b.worth < a.worth ? b : a));
  }

  private hasOpenWork(): boolean {
    return this.kept.lessons.some(({ kind }) => kind === "open");
  }

  private drop(goes: (lesson: Lesson) => boolean): void {
    this.kept.lessons = this.kept.lessons.filter((lesson) => !goes(lesson));
  }

  private relation(a: string, b: string): ReturnType<typeof relationOf> {
    return relationOf(this.claim(a), this.claim(b));
  }

  private claim(text: string): Claim {
    return this.claims(text, claimOf);
  }
}
