/** A stretch of text that must not be stored. */
export interface Finding {
  start: number;
  end: number;
  /** For a person, such as `password` or `JWT`. */
  kind: string;
}

/** Where the group named `secret` matched, else the whole match. The pattern needs the `d` flag for the group. */
export function findingOf(match: RegExpExecArray, kind: string): Finding {
  const [start, end] = match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
  return { start, end, kind };
}

/** In order, with those that overlap joined under the first one's kind. */
export function merged(findings: readonly Finding[]): Finding[] {
  const result: Finding[] = [];
  for (const finding of [...findings].sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else result.push({ ...finding });
  }
  return result;
}

export function replaceFindings(
  text: string,
  findings: readonly Finding[],
  replacement: string,
  keepLines = false,
): string {
  let result = "";
  let position = 0;
  for (const { start, end } of findings) {
    result += text.slice(position, start) + replacement;
    if (keepLines) result += text.slice(start, end).replace(/[^\r\n]+/g, "");
    position = end;
  }
  return result + text.slice(position);
}

/** Each match of a global pattern that cannot match nothing. `matchAll` copies the pattern, which costs more than a short search. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The match of a sticky pattern at a position. */
export function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** The part of the line that comes before a position, up to a length. */
export function lineBefore(text: string, position: number, length: number): string {
  const before = text.slice(Math.max(0, position - length), position);
  return before.slice(before.lastIndexOf("\n") + 1);
}

const WORD_START = /(?<![A-Za-z\d-])|(?<=\[[\d;]{0,12}m|\\[nrt]|(?<![^\n])-)/y;

/** A word also starts after a colour code, an escaped line break, or the minus of a diff. */
export function startsWord(text: string, position: number): boolean {
  return matchAt(WORD_START, text, position) !== null;
}
