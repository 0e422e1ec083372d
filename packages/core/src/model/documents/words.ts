import type { Entry } from "./document.ts";
import { decisionOf } from "./schemas/decisions.ts";
import { NOTE_LABELS, noteText } from "./schemas/notes.ts";

export const isNote = ({ kind }: Pick<Entry, "kind">): boolean => kind === "note" || Object.hasOwn(NOTE_LABELS, kind);

/** Whether all of an entry is its words. The other kinds have a title, with details below it. */
export const isProse = (entry: Entry): boolean => isNote(entry) || ["fact", "scratch", "recap"].includes(entry.kind);

/** What an entry says, as it was given to the command that recorded it: no bullet, date, label or fields. */
export function wordsOf(entry: Entry): string {
  if (entry.kind === "decision") return decisionOf(entry).title;
  if (entry.kind === "failure") return entry.title.replace(/^❌\uFE0F?\s*/, "").replace(/^["“](.*)["”]$/, "$1");
  if (entry.kind === "pattern") return entry.title.replace(/\s*\(\d[\d.]*% success\)$/i, "");
  if (!isProse(entry)) return entry.title;
  const text = isNote(entry) ? noteText(entry) : entry.title + entry.text.replace(/^.*/, "");
  return text.replace(/\n\W*Resolved\W.*/i, "").replace(/\n {1,2}/g, "\n");
}
