import { CprError, messageOf } from "../../../base/errors.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import { type KeptLessons, LessonKeeper, noLessons } from "../../../model/lessons/keep.ts";
import { type Candidate, KINDS, type Lesson, type LessonSource } from "../../../model/lessons/lesson.ts";
import type { Extractor } from "../../../ports/extractor.ts";
import type { Clean } from "./work.ts";

/** A reply waits in the state, which has to stay small. */
const LONGEST_REPLY = 20_000;
const LONGEST_LESSON = 1000;
const RECORDS = /^\s*cpr\s+(?:remember|decide|note|knowledge\s+\w+|todo\s+add)\s(.*)/ms;

export type Source = Exclude<LessonSource, "closing">;

interface Said {
  text: string;
  turn: number;
  time: number;
}

/** Plain data of bounded size. Its text is redacted. */
export interface LessonState {
  kept: KeptLessons;
  /** The latest reply. Whether it closed its turn shows only from what comes next. */
  reply?: Said;
  /** The end of the turn's prompt. */
  question?: string;
  /** What the digest shows: `kept`, as it would be if the session ended here. */
  shown: Lesson[];
}

export const noLessonState = (): LessonState => ({ kept: noLessons(), shown: [] });

/** Follows a conversation and keeps its lessons. Tool output and other agents' words never come here. */
export class LessonTracker {
  /** Why the extractor failed, if it did. Capture goes on without those lessons. */
  readonly problems = new Set<string>();
  readonly keeper: LessonKeeper;

  constructor(
    private readonly state: LessonState,
    private readonly extractor: Extractor,
    private readonly clean: Clean,
  ) {
    this.keeper = new LessonKeeper(state.kept);
  }

  /** Whether `settle` has a reply to read. */
  get isWaiting(): boolean {
    return this.state.reply !== undefined;
  }

  async said(source: Source, said: Said): Promise<void> {
    const { turn, time } = said;
    if (this.isWaiting) await this.settle(source === "prompt" ? "closing" : "reply");
    if (source === "prompt") this.state.question = said.text.slice(-300);
    if (source === "reply") this.state.reply = { text: said.text.slice(0, LONGEST_REPLY), turn, time };
    else {
      // An answer is written after its question.
      const [, question, text = said.text] = (source === "answer" && /^(.*?) → (.*)$/s.exec(said.text)) || [];
      await this.read(this.keeper, source, { text, turn, time }, question);
    }
  }

  /** Reads the reply that was waiting. Call it with "reply" before anything that the agent goes on to do. */
  async settle(source: "reply" | "closing"): Promise<void> {
    const { reply, question } = this.state;
    this.state.reply = undefined;
    if (reply) await this.read(this.keeper, source, reply, question);
  }

  /** A command that worked. */
  ran(command: string): void {
    const recorded = RECORDS.exec(command)?.[1];
    if (recorded) this.keeper.recorded(/(["'])(.+?)\1/s.exec(recorded)?.[2] ?? recorded);
    for (const step of ["commit", "push"] as const) if (command.includes(`git ${step}`)) this.keeper.shipped(step);
  }

  /** Brings `shown` up to date. `announced` is a last reply that the transcript does not have yet. */
  async show(announced?: Said): Promise<void> {
    const { reply, question } = this.state;
    const kept = structuredClone(this.state.kept);
    const keeper = new LessonKeeper(kept);
    if (reply) await this.read(keeper, announced ? "reply" : "closing", reply, question);
    if (announced) await this.read(keeper, "closing", announced, question);
    this.state.shown = kept.lessons.toSorted((a, b) => a.time - b.time).map((lesson) => ({ ...lesson, about: [] }));
  }

  private async read(keeper: LessonKeeper, source: LessonSource, said: Said, question?: string): Promise<void> {
    const message = { source, text: said.text, question, least: keeper.least };
    const candidates: Candidate[] = [];
    try {
      for (const { kind, text, worth, files = [] } of await this.extractor.extract(message)) {
        if (!KINDS.includes(kind) || !Number.isFinite(worth))
          throw new CprError(`A lesson needs a worth, and one of the kinds ${KINDS.join(", ")}.`);
        // An extractor with a model may word a lesson itself.
        const words = shorten(oneLine(said.text.includes(text) ? text : await this.clean(text)), LONGEST_LESSON);
        if (words) candidates.push({ kind, text: words, worth: Math.min(10, Math.max(0, worth)), files });
      }
    } catch (error) {
      this.problems.add(`Some lessons were not extracted. ${messageOf(error)}`);
    }
    keeper.add(message, candidates, said.turn, said.time);
  }
}
