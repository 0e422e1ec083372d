// A set of byte strings that needs no parsing: a cuckoo table of 16-bit marks, two bytes each, two to a bucket.
// About one string in 20,000 that is not in it is taken to be.

export const HASH_START: number = 0x811c9dc5 | 0;
/** FNV-1a's. It goes byte by byte, so every prefix of a text is hashed on the way. */
export const HASH_FACTOR = 0x01000193;

/** The mark for a hash, and the four slots that may hold it. `holds` is the same sum, without the allocations. */
export function placesFor(hash: number, slots: number): { mark: number; places: number[] } {
  const first = ((hash >>> 2) % (slots >> 1)) << 1;
  const second = ((Math.imul(hash, 0x2c1b3c6d) >>> 2) % (slots >> 1)) << 1;
  return { mark: (hash >>> 16) ^ (hash & 0xffff) || 1, places: [first, first + 1, second, second + 1] };
}

export function holds(table: Uint16Array, hash: number): boolean {
  const mark = (hash >>> 16) ^ (hash & 0xffff) || 1;
  const first = ((hash >>> 2) % (table.length >> 1)) << 1;
  if (table[first] === mark || table[first + 1] === mark) return true;
  const second = ((Math.imul(hash, 0x2c1b3c6d) >>> 2) % (table.length >> 1)) << 1;
  return table[second] === mark || table[second + 1] === mark;
}
