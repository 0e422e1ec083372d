// Units are indexed in segments, each written once. A unit has a slot in its segment, and a term has a list there.
// FTS5 spends a microsecond on each unit that it scores. These arrays are scored as they are read, in a hundredth of that.

/**
 * A slot, a count and a position each have 16 bits. Positions in a longer unit start again from 0. Inner loops write
 * the number out, since the bundle makes a call of each use of an imported name.
 */
export const MAX_16 = 0xffff;

/**
 * A list is 32-bit numbers: these, and then an entry for each unit that has the term, in the order of their slots.
 * An entry is the slot in its upper 16 bits, and in the lower how many of the list's positions are that unit's.
 */
export const HEAD = { segment: 0, row: 1, entries: 2, size: 3 } as const;

/** `2026-03-05` as 20260305, and 0 for no day. */
export const dayNumber = (day: string | null | undefined): number => Number(day?.replaceAll("-", "")) || 0;

/** Stands for every pair that starts with this character, of which a common one has thousands. */
export const initialTerm = (character: string): string => `${character}*`;

/** The driver gives a blob as either. */
export type Blob = ArrayBuffer | Uint8Array;

export function bufferOf(blob: Blob | undefined): ArrayBuffer {
  if (!(blob instanceof Uint8Array)) return blob ?? new ArrayBuffer(0);
  return (blob.byteLength === blob.buffer.byteLength ? blob : new Uint8Array(blob)).buffer as ArrayBuffer;
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
