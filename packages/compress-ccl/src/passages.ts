import type { Block } from "@cpr-memory/core/kit";
import { type Page, type Range, rangeOf, textOf } from "./page.ts";

/** `item` is a paragraph inside a list item, and `row` is one line of a table. */
export type PassageKind = "paragraph" | "item" | "heading" | "row";

/** A run of prose, without the indent and list marks before it. */
export interface Passage extends Range {
  kind: PassageKind;
}

const LIST_MARKS = /^[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)*/;
const LINK_DEFINITION = /^[ \t]*\[[^\]\n]+\]:/m;

const BLOCK_START =
  /^[ \t]*(?:(?:[-+*]|#{1,6}|\d{1,9}[.)]|\[.\])(?:\s|$)|[><]|```|~~~|\[[^\]\n]+\]:|(?:[-=_*+|:][-=_*+|: \t]*)?$)/;

/** Whether Markdown could read this line as something other than more prose: a list, a task, a heading, a blank line… */
export function startsBlock(line: string): boolean {
  return BLOCK_START.test(line);
}

function passagesIn(page: Page, block: Block, inItem: boolean): Passage[] {
  const passage = (kind: PassageKind, from: number, to: number): Passage => {
    const range = rangeOf(page, { from, to });
    return { kind, from: range.from + (LIST_MARKS.exec(page.lines[from]?.text ?? "")?.[0].length ?? 0), to: range.to };
  };
  switch (block.type) {
    case "item":
      return block.children.flatMap((child) => passagesIn(page, child, true));
    case "paragraph":
      return LINK_DEFINITION.test(textOf(page, block))
        ? []
        : [passage(inItem ? "item" : "paragraph", block.from, block.to)];
    case "heading":
      return block.to - block.from === 1 ? [passage("heading", block.from, block.to)] : [];
    case "table":
      return page.lines
        .slice(block.from, block.to)
        .flatMap((_, row) => (row === 1 ? [] : passage("row", block.from + row, block.from + row + 1)));
    default:
      return [];
  }
}

/** All the prose that rules may change. Code, HTML and block quotes hold none. */
export function passagesOf(page: Page): Passage[] {
  return page.blocks.flatMap((block) => (page.locked.has(block) ? [] : passagesIn(page, block, false)));
}
