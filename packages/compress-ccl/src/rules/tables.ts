import type { Block } from "@cpr-memory/core/kit";
import { type Edit, matches } from "../edits.ts";
import { maskOf } from "../mask.ts";
import { type Page, rangeOf } from "../page.ts";
import { startsBlock } from "../passages.ts";
import type { Rule } from "./rule.ts";

/** Undefined if the row has no outer bars to lose, or if it is unclear which bars divide it. */
function cellsOf(row: string): string[] | undefined {
  const mask = maskOf(row);
  if (!mask?.startsWith("|") || !mask.endsWith("|")) return undefined;
  const bars = matches(mask, /\|/g).map(({ index }) => index);
  return bars.slice(1).map((bar, index) => row.slice((bars[index] ?? 0) + 1, bar).trim());
}

function shortRow(row: string): string {
  const cells = cellsOf(row) ?? [];
  // A bar shares its token with a backtick or a bracket before it.
  const bare = cells
    .map((cell, index) =>
      index === cells.length - 1
        ? cell
        : `${cell}${/[`)]$/.test(cell) ? "" : " "}|${/^[\d\u0080-\uffff]/.test(cells[index + 1] ?? "") ? "" : " "}`,
    )
    .join("");
  // An empty cell at either end needs its bar, and so does one that would open a heading or a list.
  return cells.length < 2 || !cells[0] || !cells.at(-1) || startsBlock(bare) ? row : bare;
}

function tableEdits(page: Page, { from, to }: Block): Edit[] {
  const rows = page.lines.slice(from, to).map(({ text }) => text);
  if (rows.some((row) => /^\s/.test(row))) return [];
  const columns = rows[1]?.match(/-+/g)?.length ?? 0;
  return rows.flatMap((row, index) => {
    const text = index !== 1 ? shortRow(row) : columns > 1 ? `${"-|".repeat(columns - 1)}-` : "|-|";
    return text === row ? [] : { ...rangeOf(page, { from: from + index, to: from + index + 1 }), text };
  });
}

export const tables: Rule = {
  name: "tables",
  tier: "T1",
  summary: "The outer bars of tables, and the long dashes under their headers",
  onPage: (page) =>
    page.blocks.flatMap((block) => (block.type === "table" && !page.locked.has(block) ? tableEdits(page, block) : [])),
};
