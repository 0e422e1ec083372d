/** What a match is worth, by how much care went into the text. */
export const WEIGHTS = {
  entry: 1.8,
  lesson: 1.8,
  /** Plain Markdown in L1 and L2, and the project's instruction files. */
  prose: 1.5,
  /** A session log or digest above its conversation. */
  summary: 1.3,
  superseded: 1.2,
  archive: 1.1,
  conversation: 1,
  event: 0.7,
  abandoned: 0.6,
} as const;

/** A lesson of middling worth has the plain weight. A passing remark has less, and a root cause more. */
export const lessonWeight = (worth: number): number =>
  WEIGHTS.lesson * Math.sqrt(Math.min(Math.max(worth, 2), 6.5) / 5);

/** A unit is cut at the first line end after this many characters, so that ranking one takes a bounded time. */
const UNIT_LENGTH = 16_000;

/** Ranges of lines, from 0 with the end exclusive, that cover `from` to `to`. */
export function pieces(lines: string[], from: number, to: number): [number, number][] {
  const ranges: [number, number][] = [];
  let start = from;
  let length = 0;
  for (let line = from; line < to; line++) {
    length += (lines[line]?.length ?? 0) + 1;
    if (length < UNIT_LENGTH && line < to - 1) continue;
    ranges.push([start, line + 1]);
    start = line + 1;
    length = 0;
  }
  return ranges;
}
