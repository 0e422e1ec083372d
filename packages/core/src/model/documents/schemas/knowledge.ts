import { type Entry, fieldOf } from "../document.ts";
import type { Outline } from "../outline.ts";
import type { DocumentSchema, Span } from "../schema.ts";
import { headingSections } from "../split.ts";

/** The start of a use's line: its time and how it went. */
export const USE: RegExp = /^[-*+] (\d{4}-\d\d-\d\d\S*) (success|failure)\b/;

/** A success rate as someone wrote it. Only a counted one has `attempts`. */
export interface StatedRate {
  percent: number;
  attempts?: number;
}

/** Reads `95%`, `95`, `0.95`, `19/20` or `95% (19/20 attempts)`. Counts are believed before a percentage. */
export function parseRate(written: string): StatedRate | undefined {
  const [, successes, attempts] = /(?<![\d.])(\d{1,9}) ?\/ ?(\d{1,9})(?![\d/])/.exec(written)?.map(Number) ?? [];
  if (successes !== undefined && attempts !== undefined) {
    return attempts > 0 && successes <= attempts ? { percent: (100 * successes) / attempts, attempts } : undefined;
  }
  const [, figure, sign] = /^[~\s]*(\d{1,3}(?:\.\d{1,9})?) ?(%|$)/.exec(written) ?? [];
  const percent = !sign && /^[01]\./.test(figure ?? "") ? Number(figure) * 100 : Number(figure);
  return percent <= 100 ? { percent } : undefined;
}

/** Each use is an entry of its own inside its pattern or failure, so that a merge keeps those of two machines. */
function split(outline: Outline, kind: string): Span[] {
  const { blocks, lines } = outline;
  const spans = headingSections(outline, kind, 3);
  let at = 0;
  const uses = blocks.filter(({ type, from }) => {
    while ((spans[at]?.to ?? Number.POSITIVE_INFINITY) <= from) at++;
    return type === "item" && (spans[at]?.from ?? from) < from && USE.test(lines[from]?.visible ?? "");
  });
  return [...spans, ...uses.map(({ from }) => ({ kind: "use", from, to: from + 1 }))];
}

function faultsOf(entry: Entry, ...needed: string[]): string[] {
  if (entry.kind === "use")
    return Number.isNaN(Date.parse(USE.exec(entry.text)?.[1] ?? "")) ? ["its time is not a date"] : [];
  const rate = fieldOf(entry, "success rate");
  return [
    ...(fieldOf(entry, ...needed) ? [] : [`it has no **${needed[0]}**`]),
    ...(rate && !parseRate(rate) ? ["its success rate is not like 95% or 19/20"] : []),
  ];
}

export const patternsSchema: DocumentSchema = {
  name: "patterns",
  paths: ["knowledge/patterns/*.md"],
  tier: "L2",
  fields: ["Prompt", "Context", "Gotcha", "Last Used", "Success Rate"],
  split: (outline) => split(outline, "pattern"),
  lint: (entry) => faultsOf(entry, "Prompt"),
};

export const failuresSchema: DocumentSchema = {
  name: "failures",
  paths: ["knowledge/failures/*.md"],
  tier: "L2",
  fields: ["Problem", "Time Wasted", "Better Approach", "Solution", "Context", "Date"],
  split: (outline) => split(outline, "failure"),
  lint: (entry) => faultsOf(entry, "Problem", "Better Approach", "Solution"),
};
