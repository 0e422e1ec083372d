import { oneLine } from "../../base/wording.ts";
import { trimmedEnd } from "./lines.ts";
import type { Block, Outline } from "./outline.ts";
import type { Span } from "./schema.ts";
import { withoutMarks } from "./stamp.ts";

/** The templates of earlier tools explain themselves under this heading. What it holds is nobody's memory. */
const GUIDANCE = /^usage guidelines$/i;

export function contentBlocks({ blocks }: Outline): Block[] {
  return blocks.filter(({ section }) => !section.some((heading) => GUIDANCE.test(heading)));
}

export function spanOf({ from, to }: Block, kind: string): Span {
  return { kind, from, to };
}

/** An entry for each outermost list item. */
export function listItems(outline: Outline, kind: string): Span[] {
  return contentBlocks(outline)
    .filter(({ type }) => type === "item")
    .map((block) => spanOf(block, kind));
}

/** An entry for each list item, paragraph, table, quote and piece of code. */
export function everyBlock(outline: Outline, kind: string): Span[] {
  return contentBlocks(outline)
    .filter(({ type }) => !["heading", "rule", "html", "front-matter"].includes(type))
    .map((block) => spanOf(block, kind));
}

/**
 * An entry from each block that `starts` one. A heading's entry runs to the next heading that is no deeper or that
 * starts one itself; any other's runs to the next start, heading or rule.
 */
export function runs(outline: Outline, kind: string, starts: (block: Block) => boolean): Span[] {
  const spans: Span[] = [];
  const content = new Set(contentBlocks(outline));
  let open: { span: Span; level: number } | undefined;
  for (const block of outline.blocks) {
    const ends = open?.level ? block.level > 0 && block.level <= open.level : block.level > 0 || block.type === "rule";
    if (content.has(block) && starts(block)) {
      open = { span: spanOf(block, kind), level: block.level };
      spans.push(open.span);
    } else if (ends) open = undefined;
    else if (open) open.span.to = trimmedEnd(outline.lines, open.span.from, block.to);
  }
  return spans;
}

/** An entry for each heading of this level, with all that lies under it. */
export function headingSections(outline: Outline, kind: string, level: number): Span[] {
  return runs(outline, kind, (block) => block.level === level);
}

/** A block's words on one line, without its bullet or heading mark. */
export function blockText({ lines }: Outline, { from, to }: Pick<Block, "from" | "to">): string {
  const text = lines.slice(from, to).map(({ visible }) => visible);
  return oneLine(withoutMarks(text.join("\n"))).replace(/^(?:#{1,6}|[-*+]|\d{1,9}[.)])(?: |$)/, "");
}

/** The blocks under the heading at `index`, up to the next heading that is no deeper. */
export function blocksUnder(blocks: Block[], index: number): Block[] {
  const level = blocks[index]?.level ?? 0;
  let end = index + 1;
  while (end < blocks.length && !(blocks[end]?.level && (blocks[end] as Block).level <= level)) end++;
  return blocks.slice(index + 1, end);
}
