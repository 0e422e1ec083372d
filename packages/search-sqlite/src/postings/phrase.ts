/** A term's list in one segment, without its head. */
export interface List {
  entries: Uint32Array;
  /** They are read only once some unit has all of a phrase's terms. */
  positions(): Uint16Array;
}

// The loops are small functions of their own, which a process that has only just started compiles soonest.

/** Counts a list for each of its slots that all `before` lists have, and notes where its positions there start and end. */
function note(entries: Uint32Array, before: number, shared: Uint16Array, ranges: Uint32Array): number {
  let count = 0;
  let position = 0;
  for (let index = 0; index < entries.length; index++) {
    const entry = entries[index] as number;
    const slot = entry >>> 16;
    ranges[2 * slot] = position;
    position += entry & 0xffff;
    ranges[2 * slot + 1] = position;
    const step = shared[slot] === before ? 1 : 0;
    shared[slot] = (shared[slot] as number) + step;
    count += step;
  }
  return count;
}

/** By the position that a phrase would start at, the last step that found one of its terms in its place. */
const reached = new Float64Array(0x10000);
let steps = 0;

/** How many of the term's positions carry on from the step before. */
function follow(positions: Uint16Array, from: number, to: number, term: number, step: number): number {
  let count = 0;
  for (let at = from; at < to; at++) {
    const start = ((positions[at] as number) - term) & 0xffff;
    if (reached[start] === step - 1 || term === 0) {
      reached[start] = step;
      count++;
    }
  }
  return count;
}

function timesIn(slot: number, positions: Uint16Array[], ranges: Uint32Array[]): number {
  let count = 1;
  for (let term = 0; count > 0 && term < positions.length; term++) {
    const own = ranges[term] as Uint32Array;
    count = follow(positions[term] as Uint16Array, own[2 * slot] as number, own[2 * slot + 1] as number, term, ++steps);
  }
  return count;
}

/** The entries of the units in which these terms follow one another. */
export function phraseEntries(lists: List[]): Uint32Array {
  const size = Math.max(...lists.map(({ entries }) => (entries.at(-1) as number) >>> 16)) + 1;
  const shared = new Uint16Array(size);
  const ranges = lists.map(() => new Uint32Array(2 * size));
  const hasAll = lists.every(({ entries }, term) => note(entries, term, shared, ranges[term] as Uint32Array) > 0);
  if (!hasAll) return new Uint32Array(0);
  const positions = lists.map((list) => list.positions());
  const found: number[] = [];
  for (let slot = shared.indexOf(lists.length); slot >= 0; slot = shared.indexOf(lists.length, slot + 1)) {
    const count = timesIn(slot, positions, ranges);
    if (count > 0) found.push((slot << 16) | count);
  }
  return new Uint32Array(found);
}
