import type { Connection } from "../store/connection.ts";
import { MAX_16 } from "./format.ts";

interface SegmentSize {
  id: number;
  units: number;
  /** Characters in its units: now, and when it was written. */
  length: number;
  written: number;
}

const MIN_MERGED = 4;
/** Below this many characters, a segment costs its lookups and next to nothing to write again. */
const TINY = 10_000;

/**
 * The ids of the segments to merge next, if any. A query looks each term up in each segment, so there must be few.
 * None is merged with less than its own size, so that a unit is written again only each time its segment doubles.
 */
function nextMerge(segments: SegmentSize[], most: number): number[] {
  const rising = segments.toSorted((a, b) => a.length - b.length);
  let [length, units, count] = [0, 0, 0];
  for (const [index, segment] of rising.entries()) {
    if (length + segment.length > most || units + segment.units > MAX_16) break;
    if (segment.length <= Math.max(length, TINY)) count = index + 1;
    length += segment.length;
    units += segment.units;
  }
  if (count >= MIN_MERGED) return rising.slice(0, count).map(({ id }) => id);
  const hollow = rising.find((each) => each.length <= most && each.length * 2 < each.written);
  return hollow ? [hollow.id] : [];
}

/** The segments that are due to become one, of no more than `most` characters. */
export function dueForMerge(connection: Connection, most: number): number[] {
  const sizes = connection
    .rows<[number, number, number, number]>("SELECT id, units, length, written FROM segments")
    .map(([id, units, length, written]): SegmentSize => ({ id, units, length, written }));
  return nextMerge(sizes, most);
}
