import { type Document, type Entry, normalise, sourceOf } from "../documents/document.ts";
import { appendToSection, findSection, formatItem, insertBlock, removeLines } from "../documents/edit.ts";
import { isPinned, PINNED, REMEMBERED } from "../documents/schemas/facts.ts";
import { type Stamp, stamped } from "../documents/stamp.ts";

/** The entry that already says this, whatever its bullet, spacing and letter case. */
export function sameFact({ entries }: Document, text: string): Entry | undefined {
  const wanted = normalise(text);
  return entries.find((entry) => normalise(entry.title + entry.text.replace(/^.*/, "")) === wanted);
}

function pinBlock(document: Document, text: string): Document {
  if (findSection(document, PINNED)) return appendToSection(document, PINNED, text);
  const firstSection = document.blocks.find(({ level }) => level === 2);
  return insertBlock(document, firstSection?.from ?? document.lines.length, `## ${PINNED.name}\n\n${text}`);
}

export function addFact(document: Document, text: string, stamp: Stamp, pin: boolean): Document {
  const item = stamped(formatItem(text), stamp);
  if (pin) return pinBlock(document, item);
  // A topic file is about one thing already, so it gets no section of its own, unless the end of it is pinned.
  const last = document.parts.at(-1);
  const atEnd = document.schema.name === "topic" && !(last && (isPinned(last) || PINNED.pattern?.test(last.title)));
  return atEnd ? insertBlock(document, document.lines.length, item) : appendToSection(document, REMEMBERED, item);
}

export function pinFact(document: Document, entry: Entry): Document {
  return isPinned(entry) ? document : pinBlock(removeLines(document, entry), sourceOf(document, entry).trimEnd());
}
