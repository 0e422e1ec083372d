import { formatItem } from "../../model/documents/edit.ts";
import { textOf } from "../../workspace/archive/moves.ts";
import { closedOutline } from "../../workspace/archive/supplied.ts";

export interface Category {
  heading: string;
  /** Headings that mean the same, in the input or in the file. */
  pattern: RegExp;
  /** What soon goes out of date gets no section of its own: it goes in the day's notes under this label. */
  label?: string;
}

export const CATEGORIES = {
  status: { heading: "Status", pattern: /^(?:(?:current|project) )?(?:status|phase)(?: changes)?$/, label: "Status" },
  decision: { heading: "Key Decisions", pattern: /^(?:key |architectur\w+ |design )?decisions?(?: made)?$/ },
  structure: {
    heading: "Structure",
    pattern: /^(?:(?:project|directory|file|new files(?: and)?) )?structure$|^new files$/,
  },
  pattern: { heading: "Key Patterns", pattern: /^(?:key )?(?:patterns?(?:(?: and)? insights)?|insights)$/ },
  warning: { heading: "Warnings", pattern: /^(?:blockers?(?:(?: and)? warnings)?|warnings?|gotchas)$/ },
  next: { heading: "Next Steps", pattern: /^next(?: steps?| actions?| up)?$/, label: "Next" },
} as const satisfies Record<string, Category>;

export interface Learning {
  /** The heading that it came under, if any. */
  heading?: string;
  /** One Markdown block: a list item, or code or a table as it came. */
  text: string;
}

/** A heading's words, without marks such as `(PROTECTED)`, emoji or numbering. */
export function headingName(heading: string): string {
  const words = heading.replace(/\((?:protected|archivable)\)|^\d+[.)]/gi, "").match(/[\p{L}\p{M}\p{N}+#]+/gu);
  return words?.join(" ").toLowerCase() ?? heading;
}

export function categoryOf(heading: string): Category | undefined {
  return Object.values(CATEGORIES).find(({ pattern }) => pattern.test(headingName(heading)));
}

/** A learning for each list item, paragraph, table and piece of code. */
export function parseLearnings(markdown: string): Learning[] {
  const outline = closedOutline(markdown, "The text to preserve");
  return outline.blocks.flatMap((block) => {
    if (block.type === "heading" || block.type === "rule") return [];
    const text = textOf(outline, block);
    if (/^\s*[-*+]\s*$/.test(text)) return [];
    return { heading: block.section.at(-1) || undefined, text: block.type === "paragraph" ? formatItem(text) : text };
  });
}
