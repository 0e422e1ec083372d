import { CprError } from "../../base/errors.ts";

/** Above the longest message that capture saves. */
const MAX_LINE = 2_000_000;
/** The Markdown parser stops at 50 levels, and takes the rest of the file for part of the deepest item. */
const MAX_DEPTH = 40;

const MARKER = /[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]/y;
const RULE = /^[-* \t]*$/;
// Each level moves the next marker on by two spaces or a tab. Few files have such a line, so few are read twice.
const MAY_BE_DEEP = new RegExp(`^[-*+\\d.) \\t]{${MAX_DEPTH}}`, "m");

function tooDeepAt(lines: string[]): number {
  const open: number[] = [];
  return lines.findIndex((line) => {
    if (RULE.test(line)) return false;
    if (/^\S/.test(line)) open.length = 0;
    MARKER.lastIndex = 0;
    while (MARKER.test(line)) {
      const column = MARKER.lastIndex;
      while ((open.at(-1) ?? -1) >= column) open.pop();
      if (open.push(column) > MAX_DEPTH) return true;
    }
    return false;
  });
}

/** Refuses Markdown with a line or a list past the limits in docs/files.md. `name` is what the error calls it. */
export function checkLimits(text: string, name: string): void {
  if (text.length <= MAX_LINE && !MAY_BE_DEEP.test(text)) return;
  const lines = text.split(/\r\n|\n|\r/);
  const long = lines.findIndex((line) => line.length > MAX_LINE);
  if (long >= 0) {
    throw new CprError(
      `${name} has a line longer than the limit of ${MAX_LINE / 1e6} million characters, at line ${long + 1}. Split it.`,
    );
  }
  const deep = tooDeepAt(lines);
  if (deep >= 0) {
    throw new CprError(
      `${name} has a list nested deeper than the limit of ${MAX_DEPTH} levels, at line ${deep + 1}. Flatten it.`,
    );
  }
}
