import { isWithin } from "../shell/paths.ts";
import type { Lesson, LessonKind } from "./lesson.ts";

const DAY = 86_400_000;
const HALF_LIFE_DAYS: Record<LessonKind, number> = { rule: 720, "dead-end": 120, cause: 90, decision: 90, open: 7 };

export interface SessionLesson extends Pick<Lesson, "kind" | "text" | "worth" | "by" | "time" | "said" | "files"> {
  session: string;
  branch?: string | undefined;
  /** Where its session worked, relative to the project's root. */
  folder?: string | undefined;
}

export interface Standpoint {
  now: number;
  branch?: string | undefined;
  folder?: string | undefined;
  /** The texts of curated entries. A lesson that repeats or contradicts one goes. */
  curated?: readonly string[];
  /** What was taken back. A lesson that repeats one goes, unless it was said after `time`. */
  forgotten?: readonly { text: string; time: number }[];
}

export interface Ranked<T> {
  lesson: T;
  score: number;
  /** Its earlier sayings, and the earlier lessons that it overruled. */
  repeated: T[];
  replaced: T[];
}

function nearness(lesson: SessionLesson, { branch, folder }: Standpoint): number {
  const otherBranch = branch && lesson.branch && branch !== lesson.branch;
  const here =
    !folder ||
    (lesson.folder && isWithin(folder, lesson.folder)) ||
    lesson.files.some((file) => isWithin(folder, file));
  const above = !lesson.folder || isWithin(lesson.folder, folder ?? "");
  // A rule holds on every branch, and open work belongs to its own.
  const byBranch = !otherBranch || lesson.kind === "rule" ? 1 : lesson.kind === "open" ? 0.5 : 0.8;
  return byBranch * (here ? 1 : above ? 0.9 : 0.6);
}

export function scoreOf({ lesson, repeated }: Ranked<SessionLesson>, standpoint: Standpoint): number {
  const sayings = [lesson, ...repeated];
  const sessions = new Set(sayings.map(({ session }) => session)).size;
  const worth = sayings.reduce((most, each) => Math.max(most, each.worth), 0);
  const age = Math.max(standpoint.now - lesson.time, 0) / DAY;
  // An agent restates itself in every summary, while a user who says a thing again means it.
  const again = 1 + 0.3 * Math.log2(sessions) + (lesson.by === "user" ? 0.2 : 0.05) * Math.log2(lesson.said);
  const weight = lesson.kind === "rule" ? 1.5 : lesson.by === "user" ? 1.2 : 1;
  return worth * weight * again * 0.5 ** (age / HALF_LIFE_DAYS[lesson.kind]) * nearness(lesson, standpoint);
}
