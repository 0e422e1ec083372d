/** Gives all forms of a word the same term. */
export type Stem = (word: string) => string;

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
