import { CONFLICT_MARK } from "../documents/stamp.ts";

// In backticks it is someone writing about the mark.
const MARK = new RegExp(` ?${CONFLICT_MARK}(?!\`)`, "g");

export function unmarked(line: string): string {
  return line.replace(MARK, "");
}

export function marked(text: string): string {
  return text.replace(/(?=\n)|$/, ` ${CONFLICT_MARK}`);
}
