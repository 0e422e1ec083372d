import { type Block, type Line, outlineOf } from "@cpr-memory/core/kit";

/** Parsed Markdown, with the blocks that no rule may touch. */
export interface Page {
  source: string;
  lines: Line[];
  blocks: Block[];
  /** Top-level blocks only. */
  locked: ReadonlySet<Block>;
}

export interface Range {
  from: number;
  to: number;
}

const PROTECTED = /\(protected\)/i;

/** Where a block's characters lie, without its last line ending. */
export function rangeOf({ lines }: Pick<Page, "lines">, { from, to }: Pick<Block, "from" | "to">): Range {
  const last = lines[to - 1];
  return { from: lines[from]?.start ?? 0, to: last ? last.start + last.text.length : 0 };
}

export function textOf(page: Pick<Page, "source" | "lines">, block: Pick<Block, "from" | "to">): string {
  const { from, to } = rangeOf(page, block);
  return page.source.slice(from, to);
}

/** Wider than the outline's idea of front matter: TOML counts, and so does YAML that opens with a comment. */
function frontMatterEnd(lines: Line[]): number {
  const fence = lines[0]?.text.trimEnd();
  if (fence !== "---" && fence !== "+++") return 0;
  return lines.findIndex(({ text }, index) => index > 0 && [fence, "..."].includes(text.trimEnd())) + 1;
}

/** The blocks of each quotation that opens in one block and closes in a later one. */
function longQuotations(blocks: Block[], texts: string[]): Block[] {
  const found: Block[][] = [];
  let open = -1;
  for (const [index, text] of texts.entries()) {
    const type = blocks[index]?.type;
    if (type === "code" || (text.match(/["“”„]/g)?.length ?? 0) % 2 === 0) continue;
    if (open >= 0 && /\S["”](?!\w)/.test(text)) {
      found.push(blocks.slice(open, index + 1));
      open = -1;
    } else if (open < 0 && /(?<!\S)["“]\S/.test(text)) open = index;
  }
  return found.flat();
}

export function readPage(source: string): Page {
  const { lines, blocks } = outlineOf(source);
  const texts = blocks.map((block) => textOf({ source, lines }, block));
  const locked = new Set(longQuotations(blocks, texts));
  const bodyStart = frontMatterEnd(lines);
  // The level of the protected heading that is in force. A label such as `**Rules (PROTECTED)**` lasts until any heading.
  let level = 0;
  for (const [index, block] of blocks.entries()) {
    const text = texts[index] ?? "";
    if (block.type === "heading" && block.level <= level) level = 0;
    const marked = PROTECTED.test(text);
    if (marked && level === 0)
      level = block.level || (/\(protected\)[*_:\s-]*$/i.test(text) && block.type === "paragraph" ? 6 : 0);
    if (marked || level > 0 || block.from < bodyStart) locked.add(block);
  }
  return { source, lines, blocks, locked };
}
