import { stripVTControlCharacters } from "node:util";

export interface Line {
  /** Without its line ending, and without the file's byte order mark. */
  text: string;
  /** `text` as a person sees it. Whatever recognises a line reads this, and whatever copies one takes `text`. */
  visible: string;
  start: number;
  /** Where the next line starts. */
  end: number;
}

/** Pasting brings a terminal's colour codes or a page's odd spaces, and joining files a byte order mark. */
function visibleIn(text: string): string {
  if (!/[^\t -~]/.test(text)) return text;
  const shown = stripVTControlCharacters(text).replace(/^[\uFEFF\u200b]+/, "");
  // To Markdown, a line of no-break spaces is not blank.
  return shown.trim() ? shown.replaceAll("\u00a0", " ") : shown;
}

export function splitLines(source: string): Line[] {
  const lines: Line[] = [];
  const ending = /\r\n|\n|\r/g;
  let start = source.startsWith("\uFEFF") ? 1 : 0;
  while (start < source.length) {
    const match = ending.exec(source);
    const end = match ? ending.lastIndex : source.length;
    const text = source.slice(start, match?.index);
    lines.push({ text, visible: visibleIn(text), start, end });
    start = end;
  }
  return lines;
}

/** The line ending that the file uses first. */
export function lineEnding(source: string): string {
  return source.match(/\r\n|\n|\r/)?.[0] ?? "\n";
}

export function isBlank(line: Line | undefined): boolean {
  return !line || /^[ \t]*$/.test(line.visible);
}

/** `to`, moved up past blank lines and horizontal rules, but never to the first line or above it. */
export function trimmedEnd(lines: Line[], from: number, to: number): number {
  let end = Math.min(to, lines.length);
  while (end > from + 1 && /^(?:\s*|[-*_]{3,}\s*)$/.test(lines[end - 1]?.visible ?? "")) end--;
  return end;
}
