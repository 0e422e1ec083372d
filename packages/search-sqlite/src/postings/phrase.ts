import { entryOf, MAX_16 } from "./format.ts";

/** A term's list in one segment, without its head. */
export interface List {
  entries: Uint32Array;
  /** They are read only once some unit has all of a phrase's terms. */
  positions(): Uint16Array;
}

/** The entries of the units in which these terms follow one another. */
export function phraseEntries(lists: List[]): number[] {
  const found: number[] = [];
  const rarest = lists.reduce((a, b) => (b.entries.length < a.entries.length ? b : a)).entries;
  const entries = lists.map((list) => list.entries);
  const [index, offset] = [new Uint32Array(lists.length), new Uint32Array(lists.length)];
  let positions: Uint16Array[] | undefined;
  // By the position that a phrase would start at, a number that tells the unit and how many terms have followed.
  let reached: Uint32Array | undefined;
  let step = 0;

  for (let each = 0; each < rarest.length; each++) {
    const slot = (rarest[each] as number) >>> 16;
    let hasAll = true;
    for (let term = 0; hasAll && term < entries.length; term++) {
      const own = entries[term] as Uint32Array;
      let at = index[term] as number;
      let passed = offset[term] as number;
      while (at < own.length && (own[at] as number) >>> 16 < slot) passed += (own[at++] as number) & MAX_16;
      index[term] = at;
      offset[term] = passed;
      hasAll = at < own.length && (own[at] as number) >>> 16 === slot;
    }
    if (!hasAll) continue;

    positions ??= lists.map((list) => list.positions());
    reached ??= new Uint32Array(MAX_16 + 1);
    let count = 1;
    for (let term = 0; count > 0 && term < entries.length; term++) {
      const own = positions[term] as Uint16Array;
      const from = offset[term] as number;
      const to = from + (((entries[term] as Uint32Array)[index[term] as number] as number) & MAX_16);
      count = 0;
      step++;
      for (let at = from; at < to; at++) {
        const start = ((own[at] as number) - term) & MAX_16;
        if (term > 0 && reached[start] !== step - 1) continue;
        reached[start] = step;
        count++;
      }
    }
    if (count > 0) found.push(entryOf(slot, count));
  }
  return found;
}
