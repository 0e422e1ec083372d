import type { Ranked } from "../../model/lessons/score.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { Part } from "./part.ts";
/** A lesson is cpr's guess, so it is a dated quotation with the id that `cpr forget` takes, and never an order. */
export function lessonParts(ranked: Ranked<StoredLesson>[]): Part[] {
  const items = ranked.map(({ lesson: { id, text, by, time } }) => ({
    text: `"${text}"`,
    suffix: ` (${by}, ${new Date(time).toISOString().slice(0, 10)}, ${id})`,
    verbatim: true,
  }));
  return [
    { heading: "Said in earlier sessions", items, floor: 0.25, noun: ["lesson", "lessons"], more: "cpr resume --full" },
  ];
}
