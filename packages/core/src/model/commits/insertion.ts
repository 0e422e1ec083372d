/** Whole lines that were put into a text at one place. Both are in characters. */
export interface Insertion {
  at: number;
  length: number;
}

/** Undefined if the texts differ in any other way. */
export function insertionBetween(before: string, after: string): Insertion | undefined {
  const length = after.length - before.length;
  if (length <= 0) return undefined;
  let same = after.startsWith(before) ? before.length : 0;
  while (same < before.length && before.charCodeAt(same) === after.charCodeAt(same)) same++;
  const at = same === 0 ? 0 : before.lastIndexOf("\n", same - 1) + 1;
  return after[at + length - 1] === "\n" && after.endsWith(before.slice(at)) ? { at, length } : undefined;
}

/** Which of a series of insertions brought the character at this offset of the final text. -1 if none did. */
export function insertedBy(insertions: Insertion[], offset: number): number {
  let place = offset;
  return insertions.findLastIndex(({ at, length }) => {
    if (place < at + length) return place >= at;
    place -= length;
    return false;
  });
}
