import type { Block } from "../../model/documents/outline.ts";
import { isOccasional, isSeldomRun, type Reason, reasonToStay } from "./wording.ts";

export const POINTERS_HEADING = "Read when needed";

/** A longer item or paragraph is an explanation that happens to mention code. */
const COMMAND_LENGTH = 200;

/** A heading and what follows it, up to the next heading of any level. */
export interface Section {
  heading: Block;
  body: Block[];
  /** Where the next section starts. */
  to: number;
  /** Outermost first. The file's title is not one. */
  ancestors: Section[];
  /** Undefined for a reference section, which may move. */
  stays: Reason | "title" | "pointers" | "asked" | undefined;
}

/** Headings that the user named, in any letter case. */
export interface Overrides {
  keep?: string[];
  move?: string[];
}

/** A heading as a person would type it: without emphasis, code marks, links, emoji or numbering. */
export function plainHeading(heading: string): string {
  return heading
    .replace(/!?\[([^[\]]*)\]\([^()]*\)|<[^<>]*>/g, "$1")
    .replace(/[*`\p{Extended_Pictographic}\p{Variation_Selector}\p{Join_Control}]/gu, "")
    .replace(/^\s*\d+[.)]\s/, "")
    .replace(/\s+/g, " ")
    .trim();
}

export function isNamed(names: string[] | undefined, { heading }: Block): boolean {
  return names?.some((name) => plainHeading(name).toLowerCase() === plainHeading(heading).toLowerCase()) ?? false;
}

/** "# Repository Guidelines" over everything else names the file: it does not make all of it a rule. */
function isTitle([first, ...rest]: Block[]): boolean {
  if (!first || reasonToStay(first.heading) === "protected") return false;
  return rest.every(({ level }) => level > first.level)
    ? first.level === 1 || !reasonToStay(first.heading)
    : first.level === 1 && !reasonToStay(first.heading);
}

/** Whether at least half of the text is code blocks, or tables and short lines that hold code. */
function listsCommands(body: Block[], lines: string[]): boolean {
  let balance = 0;
  for (const { type, from, to } of body) {
    const text = lines.slice(from, to).join("");
    const isCommand = type === "code" || (text.includes("`") && (type === "table" || text.length < COMMAND_LENGTH));
    balance += isCommand ? text.length : -text.length;
  }
  return balance >= 0;
}

function whyItStays(
  { heading, body, ancestors }: Section,
  lines: string[],
  { keep, move }: Overrides,
): Section["stays"] {
  const parent = ancestors.at(-1);
  const own = reasonToStay(heading.heading);
  if (own === "protected" || parent?.stays === "protected") return "protected";
  if (heading.heading === POINTERS_HEADING) return "pointers";
  if (isNamed(keep, heading)) return "asked";
  if (isNamed(move, heading)) return undefined;
  if (parent?.stays === "commands") {
    if (own !== "rules" && isSeldomRun(heading.heading)) return undefined;
    return own ?? (listsCommands(body, lines) ? "commands" : undefined);
  }
  if (parent?.stays === "conventions") return own ?? (isOccasional(heading.heading) ? undefined : "conventions");
  return parent?.stays ?? own;
}

export function sectionsOf(blocks: Block[], lines: string[], overrides: Overrides): Section[] {
  const hasTitle = isTitle(blocks.filter(({ level }) => level > 0));
  const sections: Section[] = [];
  for (const block of blocks) {
    const last = sections.at(-1);
    if (block.level === 0) {
      last?.body.push(block);
      continue;
    }
    if (last) last.to = block.from;
    const open = last && last.stays !== "title" ? [...last.ancestors, last] : [];
    const ancestors = open.filter(({ heading }) => heading.level < block.level);
    sections.push({
      heading: block,
      body: [],
      to: lines.length,
      ancestors,
      stays: !last && hasTitle ? "title" : undefined,
    });
  }
  for (const section of sections) section.stays ??= whyItStays(section, lines, overrides);
  return sections;
}
