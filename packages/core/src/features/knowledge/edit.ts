import { type Document, fieldOf } from "../../model/documents/document.ts";
import { appendBlock, insertBlock, setFields } from "../../model/documents/edit.ts";
import { type Stamp, stamped } from "../../model/documents/stamp.ts";
import { type Knowledge, readKnowledge, type Use } from "../../model/knowledge/entries.ts";
import { type Described, fieldsOf, formatKnowledge, formatUse } from "../../model/knowledge/format.ts";
import { gistOf } from "../../workspace/archive/supplied.ts";

/** What one occasion has of its own. It goes on the use's line, and the entry keeps what it said first. */
const PER_USE = ["Time Wasted", "Problem"];
const ON_CREATION = ["Date", "Success Rate"];

function findKnowledge(document: Document, name: string): Knowledge | undefined {
  return readKnowledge(document).find((item) => gistOf(item.name) === gistOf(name));
}

/** Adds a use to the entry of this name, which is created if need be. A value that is replaced stays in the use's note. */
export function recordUse(document: Document, item: Described, use: Use, newStamp: () => Stamp): Document {
  const existing = findKnowledge(document, item.name);
  if (!existing) {
    const line = stamped(formatUse(use), newStamp());
    return appendBlock(document, `${stamped(formatKnowledge(item), newStamp())}\n\n${line}`);
  }
  const notes = use.note ? [use.note] : [];
  const fields: Record<string, string> = {};
  for (const [name, value] of Object.entries(fieldsOf(item))) {
    const old = fieldOf(existing.entry, name);
    if (ON_CREATION.includes(name) || gistOf(old ?? "") === gistOf(value)) continue;
    if (old && PER_USE.includes(name)) notes.push(`${name}: ${value}`);
    else {
      if (old) notes.push(`${name} was: ${old}`);
      fields[name] = value;
    }
  }
  const { document: edited, entry } = setFields(document, existing.entry, fields);
  return insertBlock(edited, entry.to, stamped(formatUse({ ...use, note: notes.join("; ") }), newStamp()));
}
