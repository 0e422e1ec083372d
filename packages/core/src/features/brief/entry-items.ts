import type { Entry } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import type { Item } from "./part.ts";

/** Says whose an entry is, unless it is the reader's own, and whether a merge left it in dispute. */
export function entryItem(entry: Entry, text: string, me: () => string): Item {
  const by = entry.author && entry.author !== me() ? ` (by ${entry.author})` : "";
  return { text, id: idOf(entry), suffix: `${by}${entry.conflicted ? " (conflict: one of several versions)" : ""}` };
}

/** An entry's words without its bullet, and with the lines below moved left to match. */
export function withoutBullet(text: string): string {
  const bullet = text.match(/^ *(?:[-*+]|\d{1,9}[.)]) +/)?.[0] ?? "";
  return text.slice(bullet.length).replace(new RegExp(`\\n {0,${bullet.length}}`, "g"), "\n");
}
