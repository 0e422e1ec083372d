import { dateTerm } from "../text/terms.ts";

const MONTHS =
  "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t(?:ember)?)? oct(?:ober)? nov(?:ember)? dec(?:ember)?".split(
    " ",
  );
const DATE = "(\\d\\d?)(?:st|nd|rd|th)?";
const WRITTEN = new RegExp(
  `\\b(?:(in|of|during|early|late|mid|since|last) )?(?:${DATE} (?:of )?)?(${MONTHS.join("|")})\\b\\.?(?: ${DATE}\\b)?(?:,? ?(\\d{4})\\b)?`,
  "g",
);
const DAY_MS = 86_400_000;

/** People write of a day for about this long after it. */
const REPORTED_WITHIN_DAYS = 7;

/** The terms of the days from `first` to `last` days after `time`. */
function days(time: number, first: number, last: number, anyYear = false): string[] {
  if (Number.isNaN(time)) return [];
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const [year = "", month, date] = new Date(time + (first + index) * DAY_MS).toISOString().split(/[-T]/);
    return dateTerm(anyYear ? "" : year, month, date);
  });
}

function period(year: string, month: string, date: string | undefined): string[][] {
  if (!date) return [[dateTerm(year, month)]];
  const time = Date.parse(`${year || "2000"}-${month}-${date.padStart(2, "0")}`);
  return [days(time, 0, 0, !year), days(time, 0, REPORTED_WITHIN_DAYS, !year), [dateTerm(year, month)]];
}

/** The times that a query speaks of. Each is a list of terms, of which a unit from that time has one. */
export function datesIn(query: string, today: string): string[][] {
  const text = query.toLowerCase();
  const found: string[][] = [];
  for (const [, year = "", month = "", date] of text.matchAll(/\b(\d{4})-(\d\d)(?:-(\d\d))?\b/g)) {
    found.push(...period(year, month, date));
  }
  // Compiling the pattern takes a while, and few queries name a month.
  const written = MONTHS.some((month) => text.includes(month.slice(0, 3))) ? text.matchAll(WRITTEN) : [];
  for (const [, lead, before, name = "", after, year = ""] of written) {
    // Alone, "may" and "march" are verbs.
    if (!lead && !before && !after && !year) continue;
    const month = MONTHS.findIndex((pattern) => pattern.startsWith(name.slice(0, 3))) + 1;
    found.push(...period(year, String(month).padStart(2, "0"), before ?? after));
  }
  for (const [, year = ""] of text.matchAll(/\b(?:in|during|of) (20\d\d)\b(?!-)/g)) found.push([dateTerm(year)]);

  const now = Date.parse(today);
  const recent: [string, number, number][] = [
    ["today", 0, 0],
    ["yesterday", -1, -1],
    ["this week", -6, 0],
    ["last week", -13, -1],
  ];
  for (const [words, first, last] of recent) if (text.includes(words)) found.push(days(now, first, last));
  return found.filter((terms) => terms.length > 0);
}
