import type { Document } from "../documents/document.ts";
import { endOfSection, findSection, formatItem, insertBlock } from "../documents/edit.ts";
import type { Block } from "../documents/outline.ts";
import { labelOf, NOTE_LABELS, type NoteKind, RECAP } from "../documents/schemas/notes.ts";
import { type Stamp, stamped } from "../documents/stamp.ts";

const dayIn = ({ heading }: Block): string | undefined => heading.match(/\d{4}-\d\d-\d\d/)?.[0];

/** A new day goes at the top of a file that runs newest first, else at the end, above a closing recap. */
function placeOfNewDay(document: Document, days: Block[]): number {
  const [first, last] = [days[0], days.at(-1)];
  if (first && last && (dayIn(first) ?? "") > (dayIn(last) ?? "")) return first.from;
  const recap = findSection(document, RECAP);
  return recap && last && recap.from > last.from ? recap.from : document.lines.length;
}

/** Adds a note under today's heading and its kind's label, and writes either one if it is missing. */
export function addNote(document: Document, kind: NoteKind, text: string, today: string, stamp: Stamp): Document {
  const item = stamped(formatItem(text), stamp);
  const labelled = `**${NOTE_LABELS[kind]}**:\n${item}`;
  const days = document.blocks.filter((block) => block.level > 1 && dayIn(block));
  const day = days.findLast((block) => dayIn(block) === today);
  if (!day) return insertBlock(document, placeOfNewDay(document, days), `## Session ${today}\n\n${labelled}`);

  const end = endOfSection(document, day);
  const blocks = document.blocks.filter(({ from }) => from > day.from && from < end);
  const label = blocks.findLastIndex(
    ({ type, from }) => type === "paragraph" && labelOf(document.lines[from]?.visible ?? "")?.kind === kind,
  );
  if (label < 0) return insertBlock(document, end, labelled);
  const next = blocks.findIndex(({ type }, index) => index > label && type !== "item");
  return insertBlock(document, blocks.at(next < 0 ? -1 : next - 1)?.to ?? end, item);
}
