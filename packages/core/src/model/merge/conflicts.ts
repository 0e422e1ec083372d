import { type Document, type Entry, parseDocument } from "../documents/document.ts";
import type { DocumentSchema } from "../documents/schema.ts";
import { CONFLICT_MARK } from "../documents/stamp.ts";
import { unmarked } from "./marks.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { sidesOf } from "./sides.ts";

export interface Conflict {
  /** Of the first version, counted from 1. */
  line: number;
  title: string;
  versions: Entry[];
}

function markedGroups(document: Document): Piece[][] {
  const [side = new Map()] = sidesOf(piecesOf(document));
  return [...side.values()].map(({ versions }) => versions).filter(([first]) => first?.marked);
}

/** The things of which the document holds more than one marked version. */
export function conflictsOf(document: Document): Conflict[] {
  return markedGroups(document).flatMap((group) => {
    // A setting in front matter has the text of all of it.
    const versions = group.map(({ part, text }) =>
      part.kind === "setting" ? { ...part, text, title: text.split("\n", 1).join() } : part,
    );
    const [first, second] = versions;
    return first && second ? { line: first.from + 1, title: first.title, versions } : [];
  });
}

export function conflictsIn(schema: DocumentSchema, text: string): Conflict[] {
  return text.includes(CONFLICT_MARK) ? conflictsOf(parseDocument(schema, text)) : [];
}

/** Takes the mark off each version whose rivals someone has removed. */
export function withoutSettledMarks(schema: DocumentSchema, text: string): string {
  if (!text.includes(CONFLICT_MARK)) return text;
  const settled = new Set(
    markedGroups(parseDocument(schema, text)).flatMap((group) => (group.length === 1 ? group[0]?.line : [])),
  );
  if (settled.size === 0) return text;
  return text
    .split(/(?<=\n|\r(?!\n))/)
    .map((line, index) => (settled.has(index) ? unmarked(line) : line))
    .join("");
}
