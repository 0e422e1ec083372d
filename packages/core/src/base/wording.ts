import { stripVTControlCharacters } from "node:util";

/** Such as "1 task" or "3 entries". */
export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** At most `length` UTF-16 units, ending in a mark if it was cut. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text
    .slice(0, length - 1)
    .replace(/[\ud800-\udbff]$/, "")
    .trimEnd()}…`;
}

/** Without terminal escapes, control characters and text-direction overrides. Memory may come from anyone. */
export function printable(text: string): string {
  // The two patterns below take a millisecond to compile, and most text has nothing for them.
  if (!/[^\t\n -~\u00a0-\u2029\u202f-\u2065\u206a-\uffff]/.test(text)) return text;
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

export function digits(number: number): string {
  return String(number).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** `title`, then each detail that says something, such as "Ship it; blocked by: review". */
export function withDetails(title: string, details: Record<string, string | undefined>): string {
  const said = Object.entries(details).filter(([, value]) => value && !/^(?:none|n\/a|-)\.?$/i.test(value));
  return [title, ...said.map(([name, value]) => `${name}: ${oneLine(value ?? "")}`)].join("; ");
}
