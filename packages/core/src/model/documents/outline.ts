import MarkdownIt, { type Token } from "markdown-it";
import { isBlank, type Line, splitLines } from "./lines.ts";
import { withoutMarks } from "./stamp.ts";

export type BlockType =
  "heading" | "item" | "paragraph" | "code" | "table" | "quote" | "rule" | "html" | "front-matter";

export interface Block {
  type: BlockType;
  /** Lines, counted from 0, with `to` exclusive. */
  from: number;
  to: number;
  /** A heading's level, else 0. */
  level: number;
  /** A heading's text, else empty. */
  heading: string;
  /** The headings that this block lies under, outermost first. */
  section: string[];
  /** The blocks inside a list item or a quote. */
  children: Block[];
}

/** A file's block structure. A list does not appear: its items do. */
export interface Outline {
  lines: Line[];
  blocks: Block[];
  /** Lines inside code or a comment, where nothing is a field or a stamp. */
  literal: ReadonlySet<number>;
}

const TYPES: Record<string, BlockType> = {
  heading_open: "heading",
  list_item_open: "item",
  paragraph_open: "paragraph",
  fence: "code",
  code_block: "code",
  table_open: "table",
  blockquote_open: "quote",
  hr: "rule",
  html_block: "html",
};

function blockParser(): InstanceType<typeof MarkdownIt> {
  // Link definitions would leave no token, and so belong to no block.
  const parser = new MarkdownIt({ html: true }).disable("reference");
  parser.core.ruler.enableOnly(["block"]);
  parser.block.ruler.before(
    "paragraph",
    "opener",
    (state, line, _end, endsParagraph) => {
      const { opener } = state.env as { opener?: RegExp };
      return endsParagraph && (opener?.test(state.src.slice(state.bMarks[line], state.eMarks[line])) ?? false);
    },
    { alt: ["paragraph", "blockquote"] },
  );
  return parser;
}

/** Made when first needed, which is also when markdown-it is loaded. */
let markdown: ReturnType<typeof blockParser> | undefined;

function frontMatterLength(lines: Line[]): number {
  if (lines[0]?.visible.trimEnd() !== "---" || !/^[\w-]+:/.test(lines[1]?.visible ?? "")) return 0;
  return lines.findIndex((line, index) => index > 0 && line.visible.trimEnd() === "---") + 1;
}

function block(type: BlockType, from: number, to: number, section: string[]): Block {
  return { type, from, to, level: 0, heading: "", section, children: [] };
}

/** People put `---` straight under a record or a sentence as a separator, which Markdown reads as a heading. */
function isFalseHeading(token: Token, text: string): boolean {
  return token.markup === "-" && /[\n:]|\.$/.test(text);
}

export function outlineOf(source: string, opener?: RegExp): Outline {
  const lines = splitLines(source);
  if (source === "") return { lines, blocks: [], literal: new Set() };
  const skipped = frontMatterLength(lines);
  const blocks = skipped ? [block("front-matter", 0, skipped, [])] : [];
  const literal = new Set<number>();
  const open: Block[] = [];
  let headings: Block[] = [];
  let section: string[] = [];

  markdown ??= blockParser();
  const tokens = markdown.parse(lines.map((line, index) => (index < skipped ? "" : line.visible)).join("\n"), {
    opener,
  });
  for (const [index, token] of tokens.entries()) {
    if (token.type === "list_item_close" || token.type === "blockquote_close") open.pop();
    const type = TYPES[token.type];
    if (!type || !token.map) continue;
    const found = block(type, token.map[0], token.map[1], section);
    while (found.to > found.from + 1 && isBlank(lines[found.to - 1])) found.to--;
    const siblings = open.at(-1)?.children ?? blocks;
    siblings.push(found);

    if (type === "item" || type === "quote") open.push(found);
    if (type === "code" || (type === "html" && token.content.trimStart().startsWith("<!--"))) {
      for (let line = found.from + (type === "html" ? 1 : 0); line < found.to; line++) literal.add(line);
    }
    if (type !== "heading") continue;
    const text = tokens[index + 1]?.content ?? "";
    if (isFalseHeading(token, text)) {
      found.type = "paragraph";
      siblings.push(block("rule", --found.to, found.to + 1, section));
    } else if (open.length === 0) {
      found.level = Number(token.tag[1]);
      found.heading = withoutMarks(text).trim();
      headings = headings.filter(({ level }) => level < found.level);
      found.section = headings.map(({ heading }) => heading);
      headings.push(found);
      section = [...found.section, found.heading];
    }
  }
  return { lines, blocks, literal };
}
