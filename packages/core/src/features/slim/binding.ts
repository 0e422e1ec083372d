import type { Block } from "../../model/documents/outline.ts";

const INTRODUCES = /[:：][*_`]*\s*$/;
const LABEL = /^\s*(\*\*|__)[^*_]+\1\s*$/;
const REFERS_BACK = /^[\W\d]*(?:this|that|these|those|it|they|otherwise|instead|however|but|so)\b|\babove\b/i;
const REFERS_ON = /\b(?:below|following|as follows)\b/i;
const COUNTS = /\b(?:two|three|four|five|six|seven|eight|nine|ten|\d+|several|few|these|here)\b[^.]*\.?\s*$/i;
const SHORT = 200;
const NUMBER = /^\s*(\d+)[.)]\s/;

export function linesOf({ from, to }: { from: number; to: number }): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

/** `body` in runs that stay or move as one: a whole list, and a paragraph with whatever it announces. */
function passagesOf(body: Block[], lines: string[]): Block[][] {
  const textOf = ({ from, to }: Block): string => lines.slice(from, to).join("\n");
  const announces = (block: Block, next: Block): boolean => {
    if (block.type === "item") return next.type === "item" || INTRODUCES.test(textOf(block));
    if (block.type !== "paragraph" && block.type !== "quote") return false;
    // No wording tells in every language whether a list is announced, so any short paragraph above one counts.
    const text = textOf(block);
    if (next.type === "item" && (text.length <= SHORT || COUNTS.test(text.slice(-SHORT)))) return true;
    const last = lines[block.to - 1] ?? "";
    return INTRODUCES.test(last) || LABEL.test(last) || REFERS_ON.test(text);
  };

  const starts: number[] = [];
  let step = { number: Number.NaN, index: 0 };
  for (const [index, block] of body.entries()) {
    const previous = body[index - 1];
    if (!previous || !announces(previous, block)) starts.push(index);
    const number = block.type === "item" && Number(NUMBER.exec(lines[block.from] ?? "")?.[1]);
    if (!number) continue;
    // Markdown ends a list at code or text that is not indented, but to a reader the steps go on.
    if (number === step.number + 1) while ((starts.at(-1) ?? 0) > step.index) starts.pop();
    step = { number, index };
  }
  return starts.map((start, index) => body.slice(start, starts[index + 1]));
}

/** The lines of `body` that are pinned, with those that they need to make sense. */
export function pinnedWithContext(body: Block[], lines: string[], isPinned: (line: number) => boolean): Set<number> {
  const kept = new Set<number>();
  const keep = (passage: Block[] = []): void => {
    for (const line of linesOf({ from: passage[0]?.from ?? 0, to: passage.at(-1)?.to ?? 0 })) kept.add(line);
  };
  const passages = passagesOf(body, lines);
  for (const [index, passage] of passages.entries()) {
    const [first] = passage;
    const pinned = passage.flatMap(linesOf).filter(isPinned);
    if (!first || pinned.length === 0) continue;
    if (first.type === "table") for (const line of [first.from, first.from + 1, ...pinned]) kept.add(line);
    else keep(passage);
    const isProse = first.type !== "code" && first.type !== "table" && linesOf(first).some(isPinned);
    if (isProse && REFERS_BACK.test(lines.slice(first.from, first.to).join("\n"))) keep(passages[index - 1]);
  }
  return kept;
}
