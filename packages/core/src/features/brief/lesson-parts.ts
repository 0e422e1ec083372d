import { utcDay } from "../../base/time.ts";
import type { Ranked } from "../../model/lessons/score.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { Item, Part } from "./part.ts";

export const RULES = "Standing rules, in the user's words";

/** What a lesson's credit takes, in characters of prose. */
const CREDIT = 60;
/** The least score of the first lesson. Each one raises that for the next, by this much for a thousand characters. */
const BAR = { first: 2, rise: 0.9 };
/** The session that is shown in full is the likeliest to be continued. */
const LAST_SESSION = 1.5;

/** The rules, and the other lessons as far as they are worth their room. `last` is the session that is shown in full. */
export function worthTelling(ranked: Ranked<StoredLesson>[], last: string | undefined): StoredLesson[] {
  const weighed = ranked.map(({ lesson, score }) => ({
    lesson,
    score: score * (lesson.session === last ? LAST_SESSION : 1),
  }));
  let length = 0;
  return weighed
    .sort((a, b) => b.score - a.score)
    .flatMap(({ lesson, score }) => {
      if (lesson.kind === "rule") return lesson;
      if (score < (BAR.first + (BAR.rise * length) / 1000) * LAST_SESSION) return [];
      length += lesson.text.length + CREDIT;
      return lesson;
    });
}

/** A lesson is cpr's guess, so it is a dated quotation with the id that `cpr forget` takes, and never an order. */
function quotation({ id, kind, text, by, time, branch, session }: StoredLesson, here?: string): Item {
  const day = time ? utcDay(time) : undefined;
  // What was decided or left open on another branch may not be so on this one.
  const isAway = (kind === "decision" || kind === "open") && here && branch && branch !== here;
  const credit = [by, day, isAway && `on ${branch}`, id].filter(Boolean).join(", ");
  return { text: `"${text}"`, suffix: ` (${credit})`, id, session, verbatim: true };
}

const SHARED = { more: "cpr resume --full", describes: "lessons" } as const;

export function rulePart(lessons: StoredLesson[]): Part {
  const items = lessons.filter(({ kind }) => kind === "rule").map((lesson) => quotation(lesson));
  return { ...SHARED, heading: RULES, items, floor: 0.1, essential: { count: 15, rank: 2 }, noun: ["rule", "rules"] };
}

/** `untold` more are stored. After a compaction the session's own state needs the room. */
export function lessonPart(
  lessons: StoredLesson[],
  untold: number,
  branch: string | undefined,
  compacted: boolean,
): Part {
  const items = lessons
    .filter(({ kind }) => kind !== "rule")
    .map((lesson) => ({ ...quotation(lesson, branch), group: lesson.kind === "open" ? "Left open:" : undefined }));
  const floor = compacted ? 0.05 : 0.25;
  return {
    ...SHARED,
    heading: "Lessons from earlier sessions",
    items,
    older: untold,
    floor,
    noun: ["lesson", "lessons"],
  };
}
