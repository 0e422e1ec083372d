import type { Block, Outline } from "../outline.ts";
import type { Span } from "../schema.ts";
import { blocksUnder, blockText, contentBlocks, spanOf } from "../split.ts";
import { tableRows } from "../table.ts";

// The ways of keeping a decision log other than a dated line or a numbered heading for each decision.

/** A part of a decision, or of the file, and never a decision's own title. */
const PART =
  /^\W*(?:(?:design |key |architectur\w+ )?decisions?(?: log| records?| outcome| index)?|rationale|reason(?:s|ing)?|why|context.*|status|consequences|alternatives.*|implementation.*|impact)\W*$/i;
const NO_DECISIONS =
  /^\W*(?:format|template|example|how to .*|about.*|purpose|overview|introduction|notes?|legend|links?|references?|(?:table of )?contents|.*\bindex|(?:open|pending|proposed)\b.*|.*\b(?:to add|to make|later)\b.*)\W*$/i;
/** What the memory-bank tools write into a new log. */
export const BOILERPLATE: RegExp = /Log of updates made|Initialized Memory Bank/;
const FIELD_OF_HEADING: [RegExp, string][] = [
  [/^decision(?: outcome)?$/i, "decision"],
  [/^(?:rationale|reason(?:s|ing)?|why)$/i, "rationale"],
  [/^context/i, "context"],
  [/^status$/i, "status"],
];

const isDecisionLabel = (block: Block | undefined): boolean => /^decision$/i.test(block?.heading ?? "");

/** The first words under each heading such as "Status" or "Rationale". */
export function headedFields(outline: Outline, blocks: Block[]): Record<string, string> {
  const fields: Record<string, string> = {};
  for (const [index, { heading }] of blocks.entries()) {
    const name = FIELD_OF_HEADING.find(([pattern]) => pattern.test(heading))?.[1];
    const next = blocks[index + 1];
    if (name && next && !next.level) fields[name] ??= blockText(outline, next);
  }
  return fields;
}

/** A memory bank's log has a "Decision" heading for each, with "Rationale" and the rest beside it. */
export function labelledDecisions(outline: Outline, isDated: (block: Block) => boolean): Span[] {
  const blocks = contentBlocks(outline);
  const dated = (block: Block | undefined): boolean => block !== undefined && isDated(block);
  return blocks.flatMap((block, index) => {
    if (!isDecisionLabel(block) || block.level !== 2) return [];
    let end = index + 2;
    while (end < blocks.length && !(isDecisionLabel(blocks[end]) || dated(blocks[end]) || blocks[end]?.level === 1))
      end++;
    const own = blocks.slice(index, end);
    const fields = headedFields(outline, own);
    if (!/\p{L}/u.test(fields.decision ?? "")) return [];
    const to = own.findLast(({ type }) => type !== "rule")?.to ?? block.to;
    const above = blocks[index - 1];
    if (above && dated(above) && !isDecisionLabel(blocks[index - 2]))
      return { kind: "decision", from: above.from, to, implied: { fields } };
    const { decision: title, ...others } = fields;
    return { kind: "decision", from: block.from, to, implied: { title, fields: others } };
  });
}

/** Among blocks that no other decision holds: a table's rows, a heading with prose under it, and a list's items. */
export function plainDecisions(outline: Outline, isFree: (block: Block) => boolean): Span[] {
  const blocks = contentBlocks(outline);
  const spans: Span[] = [];
  for (const [index, block] of blocks.entries()) {
    const aside = [...block.section, block.heading].some((heading) => NO_DECISIONS.test(heading));
    if (aside || !isFree(block) || block.from < (spans.at(-1)?.to ?? 0)) continue;
    if (block.type === "table")
      spans.push(...tableRows(outline, block, "decision", /^(?:decision|decided|choice|title|what)$|^决[策定]/));
    else if (block.type === "item") {
      if (/\p{L}/u.test(blockText(outline, block))) spans.push(spanOf(block, "decision"));
    } else if (block.level > 1 && !PART.test(block.heading)) {
      const body = blocksUnder(blocks, index);
      const [first] = body;
      const isGroup = body.some((each) => !isFree(each) || (each.level > 0 && !PART.test(each.heading)));
      if (isGroup || !first || !(first.type === "paragraph" || first.level > 0)) continue;
      const to = body.findLast(({ type }) => type !== "rule")?.to ?? block.to;
      const fields = {
        ...(first.level === 0 && { context: blockText(outline, first) }),
        ...headedFields(outline, body),
      };
      spans.push({ kind: "decision", from: block.from, to, implied: { fields } });
    }
  }
  return spans;
}
