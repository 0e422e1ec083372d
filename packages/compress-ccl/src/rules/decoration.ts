import type { Block } from "@cpr-memory/core/kit";
import { type Edit, matches, replacing } from "../edits.ts";
import { type Page, rangeOf, textOf } from "../page.ts";
import type { Rule } from "./rule.ts";

/** Empties the top-level blocks that are `unwanted`. The blank line that stays keeps their neighbours apart. */
function dropBlocks(page: Page, unwanted: (block: Block, text: string) => boolean): Edit[] {
  return page.blocks.flatMap((block, index) => {
    if (page.locked.has(block) || !unwanted(block, textOf(page, block))) return [];
    const [before, after] = [page.blocks[index - 1], page.blocks[index + 1]];
    const opening = (after && page.lines[after.from]?.text) ?? "";
    // Without this block, two lists or code blocks would join, or what follows would fall into a list or become front matter.
    if (/^(?: ?[ \t]\s|\t|---|\+\+\+)/.test(opening) && (before?.type !== "heading" || after?.type !== "rule"))
      return [];
    if (before?.type === "item" && after?.type !== "heading" && after?.type !== "paragraph" && after) return [];
    const range = rangeOf(page, block);
    if (!before) return { ...range, to: after ? rangeOf(page, after).from : page.source.length, text: "" };
    return after ? { ...range, text: "" } : { from: rangeOf(page, before).to, to: range.to, text: "" };
  });
}

export const dividers: Rule = {
  name: "dividers",
  tier: "T1",
  summary: "Horizontal rules",
  onPage: (page) => {
    // Dashes straight under a paragraph make it a heading.
    const underlines = new Set(page.blocks.filter(({ type }) => type === "paragraph").map(({ to }) => to));
    return dropBlocks(
      page,
      ({ type, from }, text) => type === "rule" && !(underlines.has(from) && /^ *-+\s*$/.test(text)),
    );
  },
};

const IMAGE = /\[!\[[^[\]]*\]\(([^()\s]+)\)\]\([^()\s]+\)|!\[[^[\]]*\]\(([^()\s]+)\)/g;
const BADGE = /^https?:\/\/(?:img\.shields\.io\/|(?:flat\.)?badgen\.net\/|badge\.fury\.io\/|.*\/badge\.svg(?:\?|$))/;

export const badges: Rule = {
  name: "badges",
  tier: "T1",
  summary: "Paragraphs that hold only status badges",
  onPage: (page) =>
    dropBlocks(
      page,
      ({ type }, text) =>
        type === "paragraph" &&
        text.includes("![") &&
        text.replace(IMAGE, (image, linked, bare) => (BADGE.test(linked ?? bare) ? "" : image)).trim() === "",
    ),
};

const COMMENT = /^<!--((?:(?!-->)[\s\S])*)-->$/;
/** An order, which an agent that reads the raw file would follow, or a marker that a tool looks for. */
const MATTERS =
  /^\s*(?:\/|\S*:\S|\S*[-_.]\S*\s*$)|\b(?:not|never|cannot|avoid|always|only|must|shall|should|unless|protected|begin|start|end|stop|toc|ignore|disable|enable|generated)\b|n['’]t\b/i;

function isRemark(comment: string): boolean {
  const words = COMMENT.exec(comment.trim())?.[1];
  return words !== undefined && !MATTERS.test(words);
}

export const comments: Rule = {
  name: "comments",
  tier: "T1",
  summary: "HTML comments that give no order and mark nothing for a tool",
  inProse: ({ text, mask }) =>
    // The mask shows that the comment stands by itself, rather than inside code or a quotation.
    matches(mask, /(?<=\S) ¦+(?=\s|$)/g)
      .filter(
        ({ 0: span, index }) => text.startsWith(" <!--", index) && isRemark(text.slice(index, index + span.length)),
      )
      .map((match) => replacing(match, "")),
  onPage: (page) => dropBlocks(page, ({ type }, text) => type === "html" && isRemark(text)),
};
