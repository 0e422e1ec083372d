import type { Block } from "@cpr-memory/core/kit";
import { type Edit, matches } from "../edits.ts";
import { maskOf } from "../mask.ts";
import { type Page, rangeOf, textOf } from "../page.ts";
import { startsBlock } from "../passages.ts";
import { ORNAMENT } from "./emoji.ts";
import type { Rule } from "./rule.ts";

interface Section {
  heading: Block;
  body: Block[];
}

const SUBHEADING = /^#{3,6} +(\S.*?):?$/;
/** A few words and a colon on a line of their own, which is what a subheading becomes. */
const LABEL = /^(?:\S+ ){0,3}\S*[:：]$/m;

/** What a heading and its anchor have in common, however the anchor was derived. */
function letters(text: string): string {
  return text.toLowerCase().replace(/%[\da-f]{2}|[^a-z]/g, "");
}

function sectionsOf({ blocks }: Page): Section[] {
  const sections: Section[] = [];
  for (const block of blocks) {
    if (block.type === "heading") sections.push({ heading: block, body: [] });
    else sections.at(-1)?.body.push(block);
  }
  return sections;
}

function asLabel(page: Page, { heading, body }: Section, linked: ReadonlySet<string>): Edit | undefined {
  const title = SUBHEADING.exec(textOf(page, heading))?.[1];
  const [first] = body;
  if (!title || !first || /[.!?：。？！\\#]$/.test(title) || startsBlock(`${title}:`) || maskOf(title) === undefined)
    return undefined;
  if (page.locked.has(heading) || linked.has(letters(title)) || /^\s/.test(textOf(page, first).replace(/^ (?=\S)/, "")))
    return undefined;
  // Once it is a label, its ornament would stay.
  if (ORNAMENT.test(textOf(page, heading))) return undefined;
  if (body.some((block) => block.type === "paragraph" && LABEL.test(textOf(page, block)))) return undefined;
  const range = rangeOf(page, heading);
  const ending = page.source.slice(range.to, page.lines[heading.from]?.end);
  // A blank line on each side costs nothing, and keeps the label from joining a neighbour.
  const above = page.lines[heading.from - 1]?.text.trim() ? ending : "";
  return { ...range, text: `${above}${title}:${first.from === heading.to ? ending : ""}` };
}

export const subheadings: Rule = {
  name: "subheadings",
  tier: "T3",
  summary: "A run of small headings with no headings or labels under them becomes labels",
  onPage: (page) => {
    // A link within the page needs its heading.
    const linked = new Set(matches(page.source, /\]\(#([^()\s]*)\)/g).map(([, anchor = ""]) => letters(anchor)));
    const sections = sectionsOf(page);
    const edits: Edit[][] = [];
    for (let parent = 0; parent < sections.length; parent++) {
      const level = (sections[parent]?.heading.level ?? 0) + 1;
      let end = parent + 1;
      while (sections[end]?.heading.level === level) end++;
      // A label after a heading of its own level would seem to belong to it, so only the first children can change.
      const leaves = sections.slice(parent + 1, (sections[end]?.heading.level ?? 0) > level ? end - 1 : end);
      const labels = leaves.map((section) => asLabel(page, section, linked));
      edits.push(
        labels
          .slice(0, labels.includes(undefined) ? labels.indexOf(undefined) : undefined)
          .flatMap((label) => label ?? []),
      );
    }
    return edits.flat();
  },
};
