import { oneLine } from "../../base/wording.ts";
import type { Document, Entry } from "../documents/document.ts";
import { hanging, replaceLines } from "../documents/edit.ts";
import { type Stamp, stamped, withoutMarks } from "../documents/stamp.ts";
import { isNote, isProse, wordsOf } from "../documents/words.ts";

const PIN_MARK = /\(pinned\)|\[pinned\]|📌|\(protected\)/i;

/** Gives an entry new words and a new stamp. Its bullet, checkbox, date, label, pin and details stay. */
export function reword(document: Document, entry: Entry, text: string, stamp: Stamp): Document {
  const [old = ""] = wordsOf(entry).split("\n", 1);
  const lines = document.lines.slice(entry.from, entry.to).map(({ visible }) => withoutMarks(visible));
  // A date or a label on a line of its own has the words below it.
  const row = Math.max(
    lines.findIndex((line) => line.includes(old)),
    0,
  );
  const line = lines[row] ?? "";
  const at = old && line.includes(old) ? line.lastIndexOf(old) : line.length;
  const pin = PIN_MARK.test(text) ? undefined : PIN_MARK.exec(old)?.[0];
  const lead = [...lines.slice(0, row), line.slice(0, at)].join("\n");
  if (!isProse(entry)) {
    const head = stamped(`${lead}${oneLine(text)}${line.slice(at + old.length)}`, stamp);
    return replaceLines(document, entry.from, entry.from + row + 1, head);
  }
  // Without a bullet, several lines or a leading `#` would not stay one entry.
  const bullet = lead.trim() === "" && /\n|^[^\p{L}]/u.test(text) ? "- " : "";
  const words = hanging(pin ? `${text} ${pin}` : text, "  ");
  const to = (isNote(entry) ? entry.fields.find(({ name }) => name === "resolved")?.from : undefined) ?? entry.to;
  return replaceLines(document, entry.from, to, stamped(`${lead}${bullet}${words}`, stamp));
}
