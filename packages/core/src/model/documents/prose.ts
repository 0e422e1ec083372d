import type { Block, Outline } from "./outline.ts";

/** `blocks` and all that is nested in them, in the order of the file. */
function allBlocks(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => [block, ...allBlocks(block.children)]);
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, "\0");
}

function maskCodeSpans(text: string): string {
  const runs = [...text.matchAll(/`+/g)];
  const closers = new Map<RegExpExecArray, RegExpExecArray | undefined>();
  const nextOfLength = new Map<number, RegExpExecArray>();
  for (const run of runs.toReversed()) {
    closers.set(run, nextOfLength.get(run[0].length));
    nextOfLength.set(run[0].length, run);
  }
  let masked = "";
  for (const run of runs) {
    const closer = closers.get(run);
    if (!closer || run.index < masked.length || text[run.index - 1] === "\\") continue;
    masked += text.slice(masked.length, run.index) + blank(text.slice(run.index, closer.index + closer[0].length));
  }
  return masked + text.slice(masked.length);
}

/** Each line with its code, comments and front matter turned into NULs, so that what is left keeps its columns. */
export function proseLines({ lines, blocks }: Outline): string[] {
  const prose = lines.map(({ text }) => text);
  for (const { type, from, to, children } of allBlocks(blocks)) {
    if (children.length > 0) continue;
    const text = prose.slice(from, to).join("\n");
    const masked =
      type === "code" || type === "front-matter"
        ? blank(text)
        : maskCodeSpans(text).replace(/<!--[\s\S]*?(?:-->|$)/g, blank);
    for (const [index, line] of masked.split("\n").entries()) prose[from + index] = line;
  }
  return prose;
}
