import { closeSync, openSync, readSync } from "node:fs";
import { checksum } from "../checksum.ts";
import { writeAtomic } from "./write.ts";

// A cache too large to read whole: the number of buckets, where each one starts, and then each as a line of JSON.

const PER_BUCKET = 8;
const DIGITS = 11;

type Entry = [key: string, value: unknown];

const numbered = (value: number): string => `${String(value).padStart(DIGITS - 1, "0")}\n`;

export function writeKeyed(path: string, entries: ReadonlyMap<string, unknown>): void {
  const buckets = Array.from({ length: Math.ceil(entries.size / PER_BUCKET) || 1 }, (): Entry[] => []);
  for (const entry of entries) buckets[checksum(entry[0]) % buckets.length]?.push(entry);
  const lines = buckets.map((bucket) => Buffer.from(`${JSON.stringify(bucket)}\n`));
  let at = (buckets.length + 2) * DIGITS;
  const numbers = [buckets.length, at];
  for (const { length } of lines) {
    at += length;
    numbers.push(at);
  }
  writeAtomic(path, Buffer.concat([Buffer.from(numbers.map(numbered).join("")), ...lines]), { flush: false });
}

export class KeyedFile {
  readonly buckets: number;

  constructor(private readonly descriptor: number) {
    this.buckets = this.numberAt(0);
  }

  /** It costs the same in a file of any size. */
  get<T>(key: string): T | undefined {
    const bucket = checksum(key) % this.buckets;
    return this.entries(bucket, bucket + 1).find(([each]) => each === key)?.[1] as T | undefined;
  }

  /** Those of a run of buckets, or all. */
  entries(from = 0, to: number = this.buckets): Entry[] {
    const [start, end] = [this.numberAt(from + 1), this.numberAt(to + 1)];
    const lines = this.text(start, end - start).split("\n", to - from);
    return lines.flatMap((line) => JSON.parse(line));
  }

  private numberAt(index: number): number {
    const text = this.text(index * DIGITS, DIGITS);
    if (!/^\d+\n$/.test(text)) throw new RangeError("Not a keyed file");
    return Number(text);
  }

  private text(position: number, length: number): string {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.toString("utf8", 0, readSync(this.descriptor, bytes, 0, length, position));
  }
}

/** What `ask` makes of one version of the file. Undefined if it is missing or damaged. */
export function readKeyed<T>(path: string, ask: (file: KeyedFile) => T): T | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    return ask(new KeyedFile(descriptor));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
