import type { Vocabulary } from "./vocabulary.ts";
import { wordsOf } from "./words.ts";

/** Gives all forms of a word the same term. */
export type Stem = (word: string) => string;

/**
 * A text as it is indexed and ranked: a line of terms for each of its lines, with one space between terms.
 * `seen` is told the words of each line.
 */
export function termLines(text: string, stem: Stem, seen?: Vocabulary): string[] {
  return text.split("\n").map((line) => {
    const terms: string[] = [];
    const extras: string[] = [];
    const words = wordsOf(line);
    seen?.add(words, line);
    for (const word of words) (word.extra ? extras : terms).push(stem(word.text));
    return terms.concat(extras).join(" ");
  });
}

/** Terms for a day such as `2026-03-05`: itself, its month, its year, and the first two in any year. */
export function dayTerms(day: string): string[] {
  const [year = "", month = "", date = ""] = day.split("-");
  return [
    dateTerm(year, month, date),
    dateTerm(year, month),
    dateTerm(year),
    dateTerm("", month, date),
    dateTerm("", month),
  ];
}

/** No word holds a `§`, so text cannot be taken for a date. */
export function dateTerm(year: string, month = "", date = ""): string {
  return `§${year}§${month}§${date}`;
}
