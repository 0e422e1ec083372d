import { counted, oneLine, shorten } from "../../base/wording.ts";
import type { Recorded } from "../../workspace/memory/recorder.ts";

/** An entry or a lesson that was forgotten, reworded or restored. */
export interface Corrected {
  id: string;
  /** An entry's kind, such as `fact` or `task`, or `lesson`. */
  kind: string;
  /** Absent for a lesson that is restored. */
  path?: string;
  text: string;
  /** The words before an edit. */
  was?: string;
  /** False if an edit gave the same words. */
  changed: boolean;
  /** How many lessons that say the same went with it. */
  lessons: number;
  /** The command that undoes it. */
  undo?: string;
}

const brief = (text: string): string => shorten(oneLine(text), 160);

/** The reply of a command or a tool that corrects memory. */
export function correctedReply(verb: string, { id, kind, path, text, was, changed, lessons, undo }: Corrected): string {
  if (!changed) return `Already in ${path} (${id}): ${brief(text)}`;
  const place = path && (kind !== "lesson" || was) ? ` in ${path}` : "";
  return [
    `${verb} ${kind} ${id}${place}: ${brief(text)}`,
    ...(was ? [`It was: ${brief(was)}`] : []),
    ...(lessons > 0 && !was ? [`With it, ${counted(lessons, "lesson")} that said the same.`] : []),
    ...(undo ? [`To undo: ${undo}`] : []),
  ].join("\n");
}

const SEEMS = { contradicts: "seems to contradict", repeats: "seems to repeat", resembles: "is much like" };

/** The lines below a recording's reply. `forget` words the way to take an entry back. */
export function recordedRemarks(recorded: Recorded, forget: (id: string) => string): string[] {
  const { superseded, related = [], alsoWith } = recorded;
  const [first] = related;
  return [
    ...(alsoWith
      ? [
          `${alsoWith.join(" and ")} already ${alsoWith.length > 1 ? "have" : "has"} this task, so you now share it. To leave it to one of you: cpr todo edit ${recorded.id} --owner NAME`,
        ]
      : []),
    ...(superseded
      ? [
          `It replaces ${superseded.id}: ${brief(superseded.text)}`,
          `To bring that back: cpr forget --undo ${superseded.id}`,
        ]
      : []),
    ...related.map(({ relation, id, path, text }) => `It ${SEEMS[relation]} ${id} in ${path}: ${brief(text)}`),
    ...(first ? [`If that no longer holds or is not needed, ${forget(related.length > 1 ? "ID" : first.id)}.`] : []),
  ];
}
