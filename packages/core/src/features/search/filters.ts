import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { dayOf } from "../../base/time.ts";

export const NOTE_KINDS: readonly string[] = ["note", "context", "discovery", "blocker", "next", "reference", "recap"];

/** The kinds of result that cpr's own files give. A plugin's schema adds its own. */
export const KINDS: readonly string[] = [
  ...["fact", "task", "decision", "scratch", "pattern", "failure", "topic", "lesson", "session", "event", "archive"],
  ...["instructions", "text", ...NOTE_KINDS],
];

/** The kind that was meant. With `anyKind`, one that cpr does not know is taken to be a plugin's. */
export function kindOf(typed: string, anyKind: boolean): string {
  const name = typed
    .trim()
    .toLowerCase()
    .replace(/^todos?$/, "task");
  const known = KINDS.find((kind) => name === kind || name === `${kind}s`);
  if (known || anyKind) return known ?? typed.trim();
  throw new UsageError(`Unknown kind "${typed}". Known: ${KINDS.join(", ")}.`);
}

/** The first and last day of `2026-03-05`, `2026-03`, `2026`, `today`, `yesterday`, or `7d` or `2w` ago. */
export function periodOf(typed: string, now: Date): { first: string; last: string } {
  const text = typed.trim().toLowerCase();
  const [, count, unit] = /^(\d{1,4})([dw])$/.exec({ today: "0d", yesterday: "1d" }[text] ?? text) ?? [];
  if (count) {
    const then = new Date(now);
    then.setDate(then.getDate() - Number(count) * (unit === "w" ? 7 : 1));
    return { first: dayOf(then), last: dayOf(then) };
  }
  const first = text + "-01-01".slice(text.length - 4);
  if (/^\d{4}(?:-\d\d){0,2}$/.test(text) && new Date(first).toJSON()?.startsWith(first)) {
    return { first, last: text + "-12-31".slice(text.length - 4) };
  }
  throw new UsageError(`"${typed}" is not a date. Give 2026-03-05, 2026-03, 2026, today, yesterday, 7d or 2w.`);
}

/** A path as memory would mention it: from the project's root if it names a file from `cwd`, else as typed. */
export function mentionOf(typed: string, root: string, cwd: string): string {
  const absolute = resolve(cwd, typed);
  const isPlace = isAbsolute(typed) || typed.startsWith("..") || existsSync(absolute);
  const path = isPlace && absolute.startsWith(root + sep) ? relative(root, absolute) : typed;
  return path.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "");
}
