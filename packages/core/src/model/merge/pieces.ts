import { type Document, type Entry, normalise } from "../documents/document.ts";
import type { Block } from "../documents/outline.ts";
import { unmarked } from "./marks.ts";
import { type Unit, unitOf } from "./units.ts";

/** Headings rank by their level. A label, such as `**Blockers**:`, holds what follows it as a heading does. */
const LABEL = 7;
const LEAF = 8;
export const FRONT_MATTER = 9;

/** What a merge keeps, drops or moves as one: an entry, a heading, or a block of plain Markdown. */
export interface Piece {
  /** What it is known by. Pieces of one file may share a name. */
  name: string;
  /** Its lines, joined by `\n`, without a conflict mark. */
  text: string;
  marked: boolean;
  part: Entry;
  /** Counted from 0. */
  line: number;
  /** The heading or label that it lies under. */
  parent: Piece | undefined;
  /** Among pieces with one parent, a higher rank has to come first, or it would fall under its sibling. */
  rank: number;
  holdsOthers: boolean;
  /** Whether its first line is a line like any other: no title, bullet or stamp. */
  isProse: boolean;
  /** The blank lines above it, each ending in `\n`. */
  gap: string;
  unit(): Unit;
}

/** Front matter merges by setting, so that a conflict never breaks its fences. */
function settingsOf({ lines }: Document, part: Entry): Entry[] {
  const settings: Entry[] = [];
  for (let line = part.from; line < part.to; line++) {
    const fence = line === part.from ? "open" : line === part.to - 1 ? "close" : undefined;
    const name = fence ?? /^[\w-]+:/.exec(lines[line]?.text ?? "")?.[0];
    const last = settings.at(-1);
    if (!name && last) last.to = line + 1;
    else settings.push({ ...part, kind: "setting", key: name ?? "", from: line, to: line + 1, fields: [] });
  }
  return settings;
}

function nameOf(part: Entry, block: Block | undefined, parent: Piece | undefined, rank: number): string {
  if (part.kind === "setting") return `setting ${part.key}`;
  if (part.id) return `id ${part.id}`;
  // Every code block starts alike.
  const key = block?.type === "code" ? normalise(part.text.split("\n", 2).join(" ")) : part.key;
  if (part.kind !== "heading" && part.kind !== "text") return `entry ${key}`;
  // Renaming the title does not rename all that lies under it.
  return `${parent && parent.rank > 1 ? parent.name : ""}\n${rank} ${key}`;
}

export function piecesOf(document: Document): Piece[] {
  const blocks = new Map(document.blocks.map((block) => [block.from, block]));
  const starts = new Map(document.entries.map((entry) => [entry.from, entry]));
  const texts = (from: number, to: number): string[] => document.lines.slice(from, to).map(({ text }) => text);
  const parts = document.parts.flatMap((part) =>
    blocks.get(part.from)?.type === "front-matter" ? settingsOf(document, part) : part,
  );
  const pieces: Piece[] = [];
  const open: Piece[] = [];
  for (const part of parts) {
    const block = blocks.get(part.from);
    const [first = "", ...rest] = texts(part.from, part.to);
    const isLabel = part.kind === "text" && block?.type === "paragraph" && !rest.length && /:[*_]{0,2}$/.test(first);
    const own = part.kind === "setting" ? FRONT_MATTER : block?.level || (isLabel ? LABEL : LEAF);
    while ((open.at(-1)?.rank ?? 0) >= own) open.pop();
    const parent = open.at(-1);
    const previous = pieces.at(-1);
    const holdsOthers = (part.kind === "heading" && own < LEAF) || isLabel;
    const piece: Piece = {
      name: nameOf(part, block, parent, own),
      text: [unmarked(first), ...rest].join("\n"),
      marked: unmarked(first) !== first,
      part,
      line: part.from,
      parent,
      rank: previous && previous.parent === parent && !holdsOthers ? Math.min(own, previous.rank) : own,
      holdsOthers,
      isProse: block?.type === "paragraph" && !part.id && part.kind !== "decision",
      gap: texts(previous?.part.to ?? 0, part.from)
        .map((line) => `${line}\n`)
        .join(""),
      unit: () => unitOf(document, starts, part),
    };
    pieces.push(piece);
    if (holdsOthers) open.push(piece);
  }
  return pieces;
}
