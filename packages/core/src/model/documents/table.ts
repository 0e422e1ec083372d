import { fieldName } from "./fields.ts";
import type { Block, Outline } from "./outline.ts";
import type { Span } from "./schema.ts";
import { withoutMarks } from "./stamp.ts";

export const cellsOf = (line: string): string[] =>
  withoutMarks(line)
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

/**
 * An entry for each row of a table, with a field for each column. Its title is in the first column that `titled` names,
 * and a table with none has no entries.
 */
export function tableRows({ lines }: Outline, table: Block, kind: string, titled: RegExp): Span[] {
  const [head = [], , ...rows] = lines.slice(table.from, table.to).map(({ visible }) => cellsOf(visible));
  const names = head.map((name) => fieldName(name.replace(/[*`]/g, "")));
  const column = names.findIndex((name) => titled.test(name));
  return rows.flatMap((cells, index) => {
    const [title, from] = [cells[column], table.from + 2 + index];
    // A row that only links to a heading is an index of entries that follow.
    if (!title || /^\[.*\]\(#.*\)$/.test(title)) return [];
    const fields = names.flatMap((name, at) => (at !== column && cells[at] ? [[name, cells[at]]] : []));
    return { kind, from, to: from + 1, implied: { title, fields: Object.fromEntries(fields) } };
  });
}

/** No line can be added under a row. */
export function isRow({ blocks }: Outline, { from }: Span): boolean {
  return blocks.some((block) => block.type === "table" && block.from < from && from < block.to);
}
