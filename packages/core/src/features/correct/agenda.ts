import { counted } from "../../base/wording.ts";
import { fieldOf } from "../../model/documents/document.ts";
import { noteDay } from "../../model/documents/schemas/notes.ts";
import { claimOf, relationOf } from "../../model/lessons/compare.ts";
import type { Ranked } from "../../model/lessons/score.ts";
import type { FiledEntry } from "../../workspace/memory/entries.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import { isStatement } from "../../workspace/memory/related.ts";

const DAY = 86_400_000;
const STALE_DAYS = 30;

/** One thing to look at. */
export interface Point {
  reason: "contradiction" | "repeated" | "stale" | "new";
  /** The reason in words. */
  why: string;
  subject: FiledEntry | StoredLesson;
  /** The entry that it seems to contradict. */
  other?: FiledEntry;
  /** Once any of these is marked as reviewed, it is not offered again. */
  marks: string[];
}

export interface Holdings {
  entries: FiledEntry[];
  /** The lessons that hold. */
  lessons: Ranked<StoredLesson>[];
  /** Those and the ones that an entry stands in for. */
  said: StoredLesson[];
  /** The files that a text names and the project lacks. */
  missing(text: string): string[];
  now: number;
}

function contradictions({ entries, said }: Holdings): Point[] {
  const claims = entries.filter(isStatement).map((entry) => ({ entry, claim: claimOf(entry.text) }));
  const against = (subject: Point["subject"], among: typeof claims): Point[] => {
    const own = claimOf(subject.text);
    return among
      .filter(({ claim }) => relationOf(own, claim) === "contradicts")
      .map(({ entry: other }) => ({
        reason: "contradiction",
        why: `seems to contradict ${other.id}`,
        subject,
        other,
        marks: [[subject.id, other.id].sort().join("+")],
      }));
  };
  return [
    ...said.flatMap((lesson) => against(lesson, claims)),
    ...claims.flatMap(({ entry }, index) => against(entry, claims.slice(0, index))),
  ];
}

function whyStale({ entry, text }: FiledEntry, { missing, now }: Holdings): string | undefined {
  const waits = entry.kind === "blocker" || entry.kind === "next";
  const since = waits ? noteDay(entry) : entry.kind === "task" ? fieldOf(entry, "started") : undefined;
  const days = Math.floor((now - Date.parse(since ?? "")) / DAY);
  if (days > STALE_DAYS) return `open for ${days} days`;
  // A task may name a file that is still to be written.
  const gone = entry.kind === "task" || entry.kind === "next" ? [] : missing(text);
  return gone.length > 0 ? `${gone.join(", ")} ${gone.length > 1 ? "are" : "is"} gone` : undefined;
}

function lessonPoint({ lesson, repeated }: Ranked<StoredLesson>): Point {
  const sayings = [lesson, ...repeated];
  const sessions = new Set(sayings.map(({ session }) => session)).size;
  const point = { subject: lesson, marks: sayings.map(({ id }) => id) };
  if (sessions > 1) return { ...point, reason: "repeated", why: `said in ${sessions} sessions` };
  // An agent restates itself within a session all the time.
  const again = lesson.by === "user" && lesson.said > 1;
  return again
    ? { ...point, reason: "repeated", why: `said ${counted(lesson.said, "time")}` }
    : { ...point, reason: "new", why: "new" };
}

/** All that is worth a look, the most pressing first. */
export function agendaOf(holdings: Holdings): Point[] {
  const live = { ...holdings, entries: holdings.entries.filter((entry) => entry.live) };
  const disputed = contradictions(live);
  const inDispute = new Set(disputed.map(({ subject }) => subject.id));
  const lessons = live.lessons.filter(({ lesson }) => !inDispute.has(lesson.id)).map(lessonPoint);
  const stale = live.entries.flatMap((subject): Point[] => {
    const why = whyStale(subject, live);
    return why ? [{ reason: "stale", why, subject, marks: [`${subject.id}+stale`] }] : [];
  });
  const only = (wanted: Point["reason"]): Point[] => lessons.filter(({ reason }) => reason === wanted);
  return [...disputed, ...only("repeated"), ...stale, ...only("new")];
}
