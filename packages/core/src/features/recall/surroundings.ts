import { keyTerms } from "../../model/lessons/terms.ts";

const AROUND = 600;
const TERMS = 24;
const TAIL = 24;

/** The terms around a lesson in a part of its conversation. A question is often put in those, and not in the lesson's own. */
export function termsAround(lesson: string, part: string): string[] | undefined {
  // A lesson is on one line and has lost its list marks, so only a short stretch of it is sure to be there as it is.
  const stretches = [lesson.slice(-TAIL), lesson.slice(0, TAIL), lesson.slice(lesson.length >> 1).slice(0, TAIL)];
  const at = stretches.map((stretch) => part.indexOf(stretch)).find((index) => index >= 0);
  if (at === undefined) return undefined;
  const near = part.slice(Math.max(at - AROUND - lesson.length, 0), at + AROUND);
  return keyTerms(near.replace(/^[^>\n].*$/gm, ""), TERMS);
}
