import { UsageError } from "../../base/errors.ts";
import { type Outline, outlineOf } from "../../model/documents/outline.ts";
import { cleanFields } from "../memory/entry-text.ts";

/** `cleanText` for text that may be left out, or come out empty. */
export async function cleanOrEmpty(text: string | undefined): Promise<string> {
  return (await cleanFields({ text })).text ?? "";
}

/** Whether what follows this text in a file would be swallowed by a fence or a comment that it leaves open. */
export function leftOpen(text: string): boolean {
  return outlineOf(`${text}\n\n# end`).blocks.at(-1)?.type !== "heading";
}

/** The outline of Markdown that is about to be put inside another file. */
export function closedOutline(text: string, name: string): Outline {
  if (leftOpen(text)) throw new UsageError(`${name} has a code fence or a comment that is never closed. Close it.`);
  return outlineOf(text);
}

/** With its headings as bold lines, so that all of it stays in the section that it is put in. */
export function withoutHeadings({ lines, blocks }: Outline): string {
  const texts: (string | undefined)[] = lines.map(({ text }) => text);
  for (const { level, heading, from, to } of blocks) {
    if (level > 0) texts.fill(undefined, from, to)[from] = heading && `**${heading}**`;
  }
  return texts.filter((text) => text !== undefined).join("\n");
}

/** What two wordings share if they differ only in case, spacing, emphasis, quotes or the final stop. */
export function gistOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(?:\[[ x]\]\s+)?/, "")
    .replace(/\*\*|[`"“”]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/[.;!。]$/, "");
}
