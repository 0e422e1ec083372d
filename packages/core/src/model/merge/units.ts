import type { Document, Entry } from "../documents/document.ts";
import { unmarked } from "./marks.ts";

/** An entry, a field or a line: a first line, and whatever belongs to it. */
export interface Unit {
  key: string;
  /** The blank lines above it. */
  gap: string[];
  head: string;
  body: Unit[];
  /** If it is an entry. */
  entry?: Entry;
}

export const isPlainLine = ({ key }: Unit): boolean => key.startsWith("line ");

export function linesOf({ gap, head, body }: Unit): string[] {
  return [...gap, head, ...body.flatMap(linesOf)];
}

/** Reads lines `from` to `to` as a tree. `starts` has the document's entries by their first line. */
export function unitOf(
  document: Document,
  starts: ReadonlyMap<number, Entry>,
  { from, to, fields = [] }: Pick<Entry, "from" | "to"> & Partial<Entry>,
  key = "",
): Unit {
  const textAt = (line: number): string => document.lines[line]?.text ?? "";
  const fieldAt = new Map(fields.map((field) => [field.from, field]));
  const body: Unit[] = [];
  let gap: string[] = [];
  for (let line = from + 1; line < to; ) {
    const text = textAt(line);
    const nested = starts.get(line);
    const field = fieldAt.get(line);
    const end = Math.min(to, (nested ?? field)?.to ?? line + 1);
    if (text.trim() === "" && end < to) gap.push(text);
    else {
      const name = nested ? `entry ${nested.key}` : field ? `field ${field.name}` : `line ${text}`;
      const unit = unitOf(document, starts, { from: line, to: end, fields: nested?.fields }, name);
      body.push({ ...unit, head: text, gap });
      gap = [];
    }
    line = end;
  }
  return { key, gap: [], head: unmarked(textAt(from)), body, entry: starts.get(from) };
}
