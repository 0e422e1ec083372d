import { createHash } from "node:crypto";

/** Layout 1 kept every object in one hash, and hosted services cap the size of a record. */
export const LAYOUT = 2;
export const PARTS = 64;

/** A hash of objects, and a sorted set of their names. */
type Pair = [objects: string, index: string];

export function partOf(name: string): number {
  return createHash("sha256").update(name).digest().readUInt8() % PARTS;
}

/** The Redis keys of one store. The braces put them all in one cluster slot, so that one script can use them together. */
export class Layout {
  /** All of layout 1. It now holds the version, and whatever has yet to be moved. */
  readonly root: Pair;

  constructor(private readonly prefix: string) {
    this.root = [this.key("objects"), this.key("index")];
  }

  /** What a script needs to work on these parts. Some servers refuse a key that the script did not declare. */
  keysOf(...parts: number[]): string[] {
    return [...this.root, ...parts.flatMap((part) => [this.key(`objects:${part}`), this.key(`index:${part}`)])];
  }

  key(name: string): string {
    return `{${this.prefix}}:${name}`;
  }
}
