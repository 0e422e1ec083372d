import { type Block, lineEnding } from "@cpr-memory/core/kit";
import type { Edit } from "../edits.ts";
import { maskOf } from "../mask.ts";
import { type Page, rangeOf, textOf } from "../page.ts";
import { startsBlock } from "../passages.ts";
import type { Rule } from "./rule.ts";

interface List {
  items: Block[];
  before: Block | undefined;
  after: Block | undefined;
}

/** Under "Never:", an item without its mark would read as an order to do the thing, unless it says "never" itself. */
const FORBIDDING = /\b(?:never|not|avoid|forbidden|prohibited|banned|anti-?patterns?|mistakes|donts?)\b|n['’]ts?\b/i;

const SELF_FORBIDDING = /^[-*] +(?:never|do not|don['’]t|avoid|no) /i;

function listsOf({ blocks, lines }: Page): List[] {
  const lists: List[] = [];
  const isBullet = (block?: Block): boolean => block?.type === "item" && !/^ *\d/.test(lines[block.from]?.text ?? "");
  for (const [index, block] of blocks.entries()) {
    if (!isBullet(block)) continue;
    if (!isBullet(blocks[index - 1])) lists.push({ items: [], before: blocks[index - 1], after: undefined });
    const list = lists.at(-1) as List;
    list.items.push(block);
    list.after = blocks[index + 1];
  }
  return lists;
}

/** Whether nothing in the text could pair up with a mark on another line, once the lines are one paragraph. */
function isClosed(text: string): boolean {
  const mask = maskOf(text);
  return mask !== undefined && !/[[\]]|<[A-Za-z/!]|\\$/.test(mask);
}

/** The item's text, if it is one paragraph. A task, and an item with anything nested in it, has none. */
function bareLine(page: Page, item: Block): string | undefined {
  const text = textOf(page, item).slice(1).trimStart();
  if (page.locked.has(item)) return undefined;
  if (text === "") return text;
  // Further lines hang under the first, which still shows where the next item starts.
  const hanging = page.lines
    .slice(item.from + 1, item.to)
    .every((line) => /^ {2}/.test(line.text) && !startsBlock(line.text));
  const plain = hanging && item.children.length === 1 && item.children[0]?.type === "paragraph";
  return plain && !startsBlock(text.split(/[\r\n]/, 1)[0] ?? "") && isClosed(text) ? text : undefined;
}

function runEdit(page: Page, { items, before, after }: List, lines: string[]): Edit[] {
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last || lines.length === 0) return [];
  const ending = lineEnding(page.source.slice(rangeOf(page, { from: Math.max(0, first.from - 1), to: last.to }).from));
  const leadIn = before?.type === "paragraph" ? textOf(page, before) : "";
  // Blank lines keep the run from becoming part of a neighbour.
  const joins =
    before?.to === first.from && (before.type === "item" || (leadIn && !(leadIn.endsWith(":") && isClosed(leadIn))));
  const runsOn = after?.from === last.to && !/^(?:#|```)/.test(page.lines[after.from]?.text ?? "");
  // A space before a word is free. It shows where the list ends, and keeps its lines from being taken for wrapped prose.
  const indent =
    lines.some((line) => /^[a-z`(]/.test(line)) || lines.filter((line) => /^[A-Z]/.test(line)).length * 2 > lines.length
      ? " "
      : "";
  const text = (joins ? ending : "") + indent + lines.join(ending + indent) + (runsOn ? ending : "");
  return [{ ...rangeOf(page, { from: first.from, to: last.to }), text }];
}

function listEdits(page: Page, list: List): Edit[] {
  const { items, before, after } = list;
  const [first] = items;
  // A lone item may be an entry on its way into a longer list.
  if (!first || (items.length === 1 && !before)) return [];
  const leadIn = before?.type === "paragraph" || before?.type === "heading" ? textOf(page, before) : "";
  const forbids = FORBIDDING.test(leadIn.split(/[.!?]\s/).at(-1) ?? "");
  if (forbids && !items.every((item) => SELF_FORBIDDING.test(textOf(page, item)))) return [];
  // Bullets straight under a numbered item belong to it in the author's mind.
  if (before && (page.locked.has(before) || (before.to === first.from && !leadIn && before.type !== "code"))) return [];

  // A `+` beside a `-` may mean for and against.
  const mark = textOf(page, first).startsWith("*") ? "*" : "-";
  if (items.some((item) => !textOf(page, item).startsWith(mark))) return [];
  const lines = items.map((item) => bareLine(page, item));
  const bare = (from: number, to: number): string[] => lines.slice(from, to).flatMap((line) => line || []);
  if (!lines.includes(undefined)) return runEdit(page, list, bare(0, items.length));

  // Straight under a heading nothing ties the items together, so the plain ones among them can do without marks too.
  if (before?.type !== "heading") return [];
  const edits: Edit[] = [];
  for (let from = 0, to = 0; from < items.length; from = ++to) {
    while (lines[to] && !lines[to]?.endsWith(":")) to++;
    const run = { items: items.slice(from, to), before: items[from - 1] ?? before, after: items[to] ?? after };
    if (to - from > 1) edits.push(...runEdit(page, run, bare(from, to)));
  }
  return edits;
}

export const bullets: Rule = {
  name: "bullets",
  tier: "T3",
  summary: "The marks of top-level list items that are not tasks and have nothing nested",
  onPage: (page) => listsOf(page).flatMap((list) => listEdits(page, list)),
};
