import type { Piece } from "./pieces.ts";
import { commonNames } from "./reworded.ts";

export const ROOT = "";

/** One thing in a file. It has several versions only while it is in conflict. */
export interface Slot {
  parent: string;
  versions: Piece[];
  /** The slot above it in the file. */
  previous: string;
}

/** A file's slots by key, in file order. */
export type Side = Map<string, Slot>;

type NameOf = (piece: Piece) => string;

function repeatedNames(pieces: Piece[], nameOf: NameOf): string[] {
  const seen = new Map<string, Piece>();
  return pieces.flatMap((piece) => {
    const earlier = seen.get(nameOf(piece));
    seen.set(nameOf(piece), piece);
    return earlier && !(earlier.marked && piece.marked) ? nameOf(piece) : [];
  });
}

function sideOf(pieces: Piece[], nameOf: NameOf, repeated: ReadonlySet<string>): Side {
  const side: Side = new Map();
  const keys = new Map<Piece | undefined, string>();
  const counts = new Map<string, number>();
  let previous = ROOT;
  for (const piece of pieces) {
    const parent = keys.get(piece.parent) ?? ROOT;
    const own = nameOf(piece);
    const name = repeated.has(own) && !piece.part.id ? `${parent}\0${own}` : own;
    const count = counts.get(name) ?? 0;
    const rival = side.get(`${name}\0${count}`);
    if (piece.marked && rival?.versions[0]?.marked) {
      rival.versions.push(piece);
      keys.set(piece, `${name}\0${count}`);
      continue;
    }
    const key = `${name}\0${count + 1}`;
    counts.set(name, count + 1);
    keys.set(piece, key);
    side.set(key, { parent, versions: [piece], previous });
    previous = key;
  }
  return side;
}

/** Keys that mean the same thing in each version of a file. A name that any of them repeats is told apart by place. */
export function sidesOf(...files: Piece[][]): Side[] {
  const nameOf = commonNames(files);
  const repeated = new Set(files.flatMap((pieces) => repeatedNames(pieces, nameOf)));
  return files.map((pieces) => sideOf(pieces, nameOf, repeated));
}
