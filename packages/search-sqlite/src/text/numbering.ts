import { Bytes, withRoom } from "./arrays.ts";

/** Stands among the numbers where a line ends. */
export const LINE_END = -1;

const [NEWLINE, SPACE] = [10, 32];
/** A cell of the hash table. It is free while `to` is 0. */
const [HASH, NUMBER, FROM, TO, CELL] = [0, 1, 2, 3, 4];

/**
 * Numbers the distinct runs between spaces, from 0. A large store has a hundred million of them, and making a string
 * of each to look it up in a `Map` takes several times as long.
 */
export class Numbering {
  readonly texts: string[] = [];
  private readonly known = new Bytes();
  private readonly input = new Bytes();
  private table = new Int32Array(256 * CELL);
  private numbers = new Int32Array(256);

  /** Those of a text, with `LINE_END` after each line. They are good until the next call. */
  numbersIn(text: string): Int32Array {
    this.input.size = 0;
    this.input.write(`${text}\n`);
    const { array: bytes, size } = this.input;
    this.numbers = withRoom(this.numbers, size);
    const { numbers } = this;
    let count = 0;
    for (let to = 0; to < size; to++) {
      const from = to;
      let hash = 0;
      for (; (bytes[to] as number) > SPACE; to++) hash = Math.imul(hash ^ (bytes[to] as number), 0x01000193);
      if (to > from) numbers[count++] = this.numberOf(bytes, from, to, hash ^ (hash >>> 15));
      if (bytes[to] === NEWLINE) numbers[count++] = LINE_END;
    }
    return numbers.subarray(0, count);
  }

  private numberOf(bytes: Uint8Array, from: number, to: number, hash: number): number {
    const { table } = this;
    const known = this.known.array;
    const mask = table.length - CELL;
    let cell = (hash << 2) & mask;
    for (; table[cell + TO] !== 0; cell = (cell + CELL) & mask) {
      let at = table[cell + FROM] as number;
      if (table[cell + HASH] !== hash || (table[cell + TO] as number) - at !== to - from) continue;
      let index = from;
      while (index < to && known[at++] === bytes[index]) index++;
      if (index === to) return table[cell + NUMBER] as number;
    }
    return this.add(cell, from, to, hash);
  }

  private add(cell: number, from: number, to: number, hash: number): number {
    const { table, known, input, texts } = this;
    table[cell + HASH] = hash;
    table[cell + NUMBER] = texts.length;
    table[cell + FROM] = known.size;
    known.copy(input.array, from, to);
    table[cell + TO] = known.size;
    if (texts.push(input.text(from, to)) * 2 * CELL > table.length) this.grow();
    return texts.length - 1;
  }

  private grow(): void {
    const old = this.table;
    this.table = new Int32Array(old.length * 2);
    const mask = this.table.length - CELL;
    for (let from = 0; from < old.length; from += CELL) {
      if (old[from + TO] === 0) continue;
      let cell = ((old[from + HASH] as number) << 2) & mask;
      while (this.table[cell + TO] !== 0) cell = (cell + CELL) & mask;
      for (let field = 0; field < CELL; field++) this.table[cell + field] = old[from + field] as number;
    }
  }
}
