import { type Document, offsetOf, parseDocument } from "../../model/documents/document.ts";
import { isBlank } from "../../model/documents/lines.ts";
import type { Block, Outline } from "../../model/documents/outline.ts";

/** Lines, counted from 0, with `to` exclusive. */
export interface Range {
  from: number;
  to: number;
}

/** A heading with everything under it. */
export interface HeadedSection extends Range {
  heading: Block;
  children: HeadedSection[];
}

/** The outermost sections of a file, each with those nested in it. */
export function sectionTree({ blocks }: Outline): HeadedSection[] {
  const roots: HeadedSection[] = [];
  let open: HeadedSection[] = [];
  for (const block of blocks) {
    if (block.level > 0) {
      open = open.filter(({ heading }) => heading.level < block.level);
      const section = { heading: block, from: block.from, to: block.to, children: [] };
      (open.at(-1)?.children ?? roots).push(section);
      open.push(section);
    }
    for (const section of open) section.to = block.to;
  }
  return roots;
}

export function withNested(sections: HeadedSection[]): HeadedSection[] {
  return sections.flatMap((section) => [section, ...withNested(section.children)]);
}

/** The lines as written, stamps included, joined by `\n` so that Windows and Unix machines archive the same bytes. */
export function textOf({ lines }: Outline, { from, to }: Range): string {
  return lines
    .slice(from, to)
    .map(({ text }) => text)
    .join("\n");
}

/** Removes ranges that do not overlap, in one pass. Where a blank line lies on each side of one, only the first stays. */
export function withoutRanges(document: Document, ranges: Range[]): Document {
  if (ranges.length === 0) return document;
  const { lines, source } = document;
  const gone = new Uint8Array(lines.length);
  for (const { from, to } of ranges) gone.fill(1, from, to);
  const kept = [source.slice(0, offsetOf(document, 0))];
  let afterBlank = true;
  for (const [index, line] of lines.entries()) {
    if (afterBlank && gone[index - 1] && isBlank(line)) gone[index] = 1;
    if (gone[index]) continue;
    kept.push(source.slice(line.start, line.end));
    afterBlank = isBlank(line);
  }
  return parseDocument(document.schema, kept.join(""));
}

/** Those of `texts` that the archive does not hold yet, so that a run after a kill adds no second copy. */
export function notArchived(archive: Document, texts: string[]): string[] {
  const held = `\n${textOf(archive, { from: 0, to: archive.lines.length })}\n`;
  return [...new Set(texts)].filter((text) => !held.includes(`\n${text}\n`));
}

/** The first real date in a heading or a sentence, written year first or as `DD-MM-YYYY`. */
export function dayIn(text: string): string | undefined {
  const day =
    text.match(/(?<!\d)\d{4}-\d\d-\d\d(?!\d)/)?.[0] ??
    text
      .match(/(?<!\d)(\d\d)[-.](\d\d)[-.](\d{4})(?!\d)/)
      ?.slice(1)
      .reverse()
      .join("-");
  return day && !Number.isNaN(Date.parse(day)) ? day : undefined;
}

/** Whole days from one `YYYY-MM-DD` to another. */
export function daysBetween(earlier: string, later: string): number {
  return Math.round((Date.parse(later) - Date.parse(earlier)) / 86_400_000);
}
