import { parseDocument } from "../documents/document.ts";
import type { DocumentSchema } from "../documents/schema.ts";
import { CONFLICT_MARK } from "../documents/stamp.ts";
import { unmarked } from "./marks.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { sidesOf } from "./sides.ts";

export interface Conflict {
  /** Of the first version, counted from 1. */
  line: number;
  title: string;
  /** The text of each, without stamps or marks. */
  versions: string[];
}

function markedGroups(schema: DocumentSchema, text: string): Piece[][] {
  if (!text.includes(CONFLICT_MARK)) return [];
  const [side = new Map()] = sidesOf(piecesOf(parseDocument(schema, text)));
  return [...side.values()].map(({ versions }) => versions).filter(([first]) => first?.marked);
}

/** The things of which the file holds more than one marked version. */
export function conflictsIn(schema: DocumentSchema, text: string): Conflict[] {
  return markedGroups(schema, text).flatMap((group) => {
    const [first, second] = group;
    const versions = group.map(({ part }) => part.text);
    return first && second ? { line: first.line + 1, title: first.part.title, versions } : [];
  });
}

/** Takes the mark off each version whose rivals someone has removed. */
export function withoutSettledMarks(schema: DocumentSchema, text: string): string {
  const settled = new Set(markedGroups(schema, text).flatMap((group) => (group.length === 1 ? group[0]?.line : [])));
  if (settled.size === 0) return text;
  return text
    .split(/(?<=\n|\r(?!\n))/)
    .map((line, index) => (settled.has(index) ? unmarked(line) : line))
    .join("");
}
