type Numbers = Uint8Array | Uint16Array | Int32Array;

/** The array, or if it is shorter than `length` a copy with room to spare. */
export function withRoom<T extends Numbers>(array: T, length: number): T {
  if (length <= array.length) return array;
  const larger = new (array.constructor as new (length: number) => T)(length * 2);
  larger.set(array);
  return larger;
}

const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** Texts as UTF-8, one after another. */
export class Bytes {
  array: Uint8Array = new Uint8Array(1024);
  size = 0;

  write(text: string): void {
    this.array = withRoom(this.array, this.size + text.length * 3);
    this.size += encoder.encodeInto(text, this.array.subarray(this.size)).written;
  }

  copy(source: Uint8Array, from: number, to: number): void {
    if (this.size + to - from > this.array.length) this.array = withRoom(this.array, this.size + to - from);
    const { array } = this;
    let { size } = this;
    for (let at = from; at < to; at++) array[size++] = source[at] as number;
    this.size = size;
  }

  text(from: number, to: number): string {
    return decoder.decode(this.array.subarray(from, to));
  }
}
