/** A line that opens with a date. */
export interface DatedLine {
  /** With the day as `2026-12-06`. Undefined where the day and the month could be either way round. */
  time: string | undefined;
  /** The rest of the line. A date that gave no time stays in it, as it was typed. */
  title: string;
  /** Whether any words follow the date. */
  titled: boolean;
  /** Brackets set the date apart, so it cannot be part of a sentence. */
  bracketed: boolean;
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const MONTH = String.raw`(?:${MONTHS.join("|")})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`;
const DAY = String.raw`\d\d?(?:st|nd|rd|th|\.)?`;
const WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?";
const DATE = [
  String.raw`(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?`,
  String.raw`\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d`,
  String.raw`\d\d?/\d\d?/\d\d`,
  String.raw`(?:${DAY}[ -]${MONTH}|${MONTH} ${DAY}),?[ -]\d{4}`,
].join("|");
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?`;
const ZONE = String.raw`z|utc|gmt|[ecmp][sd]t|ces?t|bst|ist|jst|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?`;
const TIME = String.raw`(?:T|,?\s{1,3}(?:at )?)(?<clock>${CLOCK})(?: ?(?<half>[ap])m\b)?(?<zone> ?(?:${ZONE})\b)?`;

/** The form that cpr writes, with whatever else stands between the brackets. */
const WRITTEN = /^\[(\d{4}-\d\d-\d\d[^\]\n]{0,30})\]\s*(?:[-–—:|]\s+)?/;
const TYPED = new RegExp(
  String.raw`^(?<bold>\*\*|__)?(?<bracket>[[(])?(?:${WEEKDAY},? )?(?<date>${DATE})(?:${TIME})?[\])]?` +
    String.raw`(?<closed>:?(?:\*\*|__))?(?:\s*[-–—:|,.]{1,2}(?:\s+|$)|\s*[–—|]|:(?!\d)|\s+|$)`,
  "i",
);

/** Matches at least every line that `datedLine` reads. */
export const OPENS_WITH_DATE: RegExp = new RegExp(`${WRITTEN.source}|${TYPED.source}`, "i");

const twoDigits = (number: number): string => String(number).padStart(2, "0");

function isoDay(date: string): string | undefined {
  const [first = 0, second = 0, third = 0] = date.match(/\d+/g)?.map(Number) ?? [];
  const named = MONTHS.findIndex((month) => date.toLowerCase().includes(month)) + 1;
  const iso = (year: number, month: number, day: number): string | undefined =>
    year > 99 && month <= 12 && day <= 31 ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
  if (named) return iso(second, named, first);
  if (first > 99) return iso(first, second, third);
  if (first > 12 || first === second || date.includes(".")) return iso(third, second, first);
  return second > 12 ? iso(third, first, second) : undefined;
}

export function datedLine(line: string): DatedLine | undefined {
  const written = WRITTEN.exec(line);
  const match = written ?? TYPED.exec(line);
  if (!match) return undefined;
  const rest = line.slice(match[0].length);
  if (written) return { time: written[1], title: rest, titled: rest !== "", bracketed: true };

  const { bold, closed, bracket, date = "", clock, half, zone = "" } = match.groups ?? {};
  const day = isoDay(date);
  const hour = (typed: string): string =>
    twoDigits(half ? (Number(typed) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(typed));
  const time = day && (clock ? `${day} ${clock.replace(/^\d+/, hour)}${zone}` : day);
  const title = bold && !closed ? rest.replace(bold, "") : rest;
  return { time, title: day ? title : line, titled: rest !== "", bracketed: bracket === "[" };
}
