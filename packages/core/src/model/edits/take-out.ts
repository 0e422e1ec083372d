import { type Document, type Entry, sourceOf } from "../documents/document.ts";
import {
  appendBlock,
  appendToSection,
  endOfSection,
  findSection,
  insertBlock,
  removeLines,
  replaceLines,
} from "../documents/edit.ts";
import { derivedId } from "../documents/ids.ts";
import { isBlank } from "../documents/lines.ts";
import { labelOf, NOTE_LABELS, type NoteKind } from "../documents/schemas/notes.ts";
import { isNote } from "../documents/words.ts";

/** An entry's lines, and where they stood. */
export interface Cutting {
  kind: string;
  source: string;
  /** The heading above it. */
  under?: string;
  /** Counted from 1. */
  line: number;
  /** A hash of the last line of text above it, which may itself be deleted later and so is not quoted. */
  after?: string;
}

const markOf = ({ lines }: Document, line: number): string => derivedId(lines[line]?.visible ?? "");

export function cuttingOf(document: Document, entry: Entry): Cutting {
  const above = document.lines.findLastIndex((line, index) => index < entry.from && !isBlank(line));
  return {
    kind: entry.kind,
    source: sourceOf(document, entry).replace(/\r\n?/g, "\n").replace(/\n$/, ""),
    under: entry.section.at(-1),
    line: entry.from + 1,
    after: above < 0 ? undefined : markOf(document, above),
  };
}

export function takeOut(document: Document, entry: Entry): Document {
  // A label on a note's own line also gives the notes below it their kind.
  const label = isNote(entry) ? labelOf(document.lines[entry.from]?.visible ?? "") : undefined;
  const next = document.parts.find(({ from }) => from >= entry.to);
  return label && next?.kind === entry.kind
    ? replaceLines(document, entry.from, entry.to, `**${NOTE_LABELS[label.kind]}**:`)
    : removeLines(document, entry);
}

/** The line at which a cutting stood, if the one above it is still there under the same heading. */
function placeOf(document: Document, { after, under, line, source }: Cutting): number | undefined {
  if (!after) return 0;
  const { lines, parts } = document;
  const [found] = parts
    .filter((part) => part.section.at(-1) === under || (part.kind === "heading" && part.title === under))
    .flatMap((part) => lines.slice(part.from, part.to).map((_, offset) => ({ part, index: part.from + offset })))
    .filter(({ index }) => markOf(document, index) === after)
    .sort((a, b) => Math.abs(a.index - line) - Math.abs(b.index - line));
  if (!found) return undefined;
  const at = /^\s/.test(source) ? found.index + 1 : found.part.to;
  return at < lines.length && at + 1 < line && isBlank(lines[at]) && found.index + 2 !== line ? at + 1 : at;
}

/** Puts an entry back where it stood or, if that place is gone, at the end of its section. */
export function putBack(document: Document, cutting: Cutting): Document {
  const { source, under, kind } = cutting;
  const at = placeOf(document, cutting);
  if (at !== undefined)
    return /^\s/.test(source) ? replaceLines(document, at, at, source) : insertBlock(document, at, source);
  const indent = /^ */.exec(source)?.[0] ?? "";
  const outer = source.replace(new RegExp(`^${indent}`, "gm"), "");
  const label = labelOf(outer) ? undefined : NOTE_LABELS[kind as NoteKind];
  const block = label ? `**${label}**:\n${outer}` : outer;
  // Under a heading come entries that are headings themselves, and one more may follow any of them.
  if (!under || block.startsWith("#") || kind === "decision") return appendBlock(document, block);
  const heading = findSection(document, { name: under });
  return heading
    ? insertBlock(document, endOfSection(document, heading), block)
    : appendToSection(document, { name: under }, block);
}
