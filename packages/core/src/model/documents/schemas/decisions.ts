import { type DatedLine, datedLine, OPENS_WITH_DATE } from "../dated-line.ts";
import { type Entry, fieldOf, normalise } from "../document.ts";
import type { Block, Outline } from "../outline.ts";
import type { DocumentSchema, Span } from "../schema.ts";
import { blockText, runs } from "../split.ts";
import { withoutMarks } from "../stamp.ts";
import { BOILERPLATE, headedFields, labelledDecisions, plainDecisions } from "./decision-layouts.ts";

const REASONED = /^\W*(?:rationale|decision|why|reason|alternatives?|status)\b[^:\n]{0,20}:/i;
/** A line that stops in mid-sentence, so that a date on the next one is only where the text was wrapped. */
const UNFINISHED = /(?:,|\s(?:on|by|in|at|of|to|the|and|or|is|was|from|since|until|before|after|between))\s*$/;
const WITHDRAWN =
  /^\W*(?:super[sc]eded|deprecated|rejected|reverted|obsolete|withdrawn|abandoned|declined|cancell?ed|retired|replaced by)/i;
const TENTATIVE = /^\W*(proposed|draft|under review|deferred)\b(?!.*\b(?:accepted|approved)\b)/is;
const LABEL = /:[*_]*\s*$/;

/** The date that opens a paragraph or a list item, unless it belongs to the line above. */
function openingDate({ lines }: Outline, { type, from }: Block): DatedLine | undefined {
  const first = withoutMarks(lines[from]?.visible ?? "");
  if (type === "item") return datedLine(first.replace(/^\s*\S+\s+/, ""));
  const dated = type === "paragraph" ? datedLine(first) : undefined;
  if (!dated || dated.bracketed) return dated;
  const above = lines[from - 1]?.visible ?? "";
  const wrapped = UNFINISHED.test(above) && !/\d:\d\d/.test(dated.time ?? "") && !/^[A-Z]/.test(dated.title);
  return wrapped || (LABEL.test(above) && !dated.titled) || /^(?:is|was|and|or) /.test(dated.title) ? undefined : dated;
}

/** Many decision logs give each decision a heading. It counts if it is dated or numbered, or has a reason under it. */
function decisionHeadings(outline: Outline): Set<Block> {
  const found = new Set<Block>();
  let heading: Block | undefined;
  let within = 0;
  for (const block of outline.blocks) {
    if (block.level > 0 && block.level <= within) within = 0;
    if (block.level > 0) heading = within || block.level === 1 ? undefined : block;
    const dated = block.type === "paragraph" ? openingDate(outline, block) : undefined;
    if (dated?.bracketed || dated?.titled) heading = undefined;
    const decides =
      block === heading
        ? /\d{4}-\d\d-\d\d\W+\w|^[A-Z]+-?\d+\b/.test(block.heading) || datedLine(block.heading)?.titled
        : REASONED.test(outline.lines[block.from]?.visible ?? "");
    if (heading && decides) {
      found.add(heading);
      within = heading.level;
    }
  }
  return found;
}

/** The blocks that start a decision. Dated items under a decision's label or heading are that decision's history. */
function decisionStarts(outline: Outline): Set<Block> {
  const starts = decisionHeadings(outline);
  let open: Block | undefined;
  let labelled = false;
  for (const block of outline.blocks) {
    if (block.level > 0 && !(open?.level && block.level > open.level)) open = undefined;
    const dated = openingDate(outline, block);
    const opens =
      block.type === "item"
        ? dated?.titled && !labelled && !open?.level
        : dated && (dated.bracketed || dated.titled || !open?.level);
    if (opens) starts.add(block);
    if (starts.has(block)) open = block;
    if (block.type !== "item") labelled = open !== undefined && LABEL.test(outline.lines[block.to - 1]?.visible ?? "");
  }
  return starts;
}

function withHeadedFields(outline: Outline, span: Span): Span {
  if (!outline.lines[span.from]?.visible.startsWith("#")) return span;
  const inside = outline.blocks.filter(({ from }) => from > span.from && from < span.to);
  return { ...span, implied: { fields: headedFields(outline, inside) } };
}

export const decisionsSchema: DocumentSchema = {
  name: "decisions",
  paths: ["DECISIONS.log"],
  tier: "L2",
  fields: [
    "Rationale",
    "Why",
    "Reason",
    "Reasoning",
    "Decision",
    "Alternatives",
    "Impact",
    "Consequences",
    "Status",
    "Authors",
    "Related",
    "Tags",
    "Branch",
    "Supersedes",
    "Superseded By",
    "Source Id",
  ],
  opener: OPENS_WITH_DATE,
  split(outline) {
    const taken = new Uint8Array(outline.lines.length);
    const take = (spans: Span[]): Span[] => {
      for (const { from, to } of spans) taken.fill(1, from, to);
      return spans;
    };
    const isDated = (block: Block): boolean =>
      block.type === "paragraph" && Boolean(openingDate(outline, block)?.bracketed);
    const isOwn = (block: Block): boolean =>
      !taken[block.from] && !BOILERPLATE.test(blockText(outline, block).slice(0, 100));
    const labelled = take(labelledDecisions(outline, isDated));
    const starts = decisionStarts(outline);
    const rest = {
      ...outline,
      blocks: outline.blocks.map((block) => (taken[block.from] ? { ...block, level: 1 } : block)),
    };
    const marked = take(runs(rest, "decision", (block) => starts.has(block) && isOwn(block))).map((span) =>
      withHeadedFields(outline, span),
    );
    return [...labelled, ...marked, ...plainDecisions(outline, isOwn)];
  },
  lint: (entry) => (decisionOf(entry).title ? [] : ["it has no title"]),
};

export function decisionOf(entry: Entry): { title: string; time: string | undefined; rationale: string | undefined } {
  const { title = entry.title, time } = datedLine(entry.title) ?? {};
  // A date on a line of its own has its title below it.
  const below = entry.fields[0]?.from === entry.from + 1 ? undefined : entry.text.split("\n", 2)[1]?.trim();
  const rationale = fieldOf(entry, "rationale", "why", "reason", "reasoning") ?? fieldOf(entry, "context");
  return { title: title || (below ?? ""), time: time ?? datedLine(fieldOf(entry, "date") ?? "")?.time, rationale };
}

/** Some strike a former status out, and write the new one after it. */
const statusOf = (entry: Entry): string => fieldOf(entry, "status")?.replace(/~~.*?~~/g, "") ?? "";

/** The word by which a decision says that it has not been made yet, if it does. */
export function tentativeStatus(entry: Entry): string | undefined {
  return TENTATIVE.exec(statusOf(entry))?.[1]?.toLowerCase();
}

/** The decisions that say they no longer hold, and those that a `Supersedes` line names by id or by title. */
export function supersededAmong(entries: Entry[]): Set<Entry> {
  const named = new Map<string, Entry>();
  for (const entry of entries) {
    for (const line of fieldOf(entry, "supersedes")?.split("\n") ?? []) {
      const id = line.match(/\(([a-z\d]{6,})\)$/)?.[1];
      named.set(id ?? normalise(line), entry);
      // A row of a table has no id of its own, and no room to say that it was superseded.
      if (id) named.set(`|${normalise(line.replace(/\(\w+\)$/, ""))}`, entry);
    }
  }
  const replaced = (entry: Entry): boolean => {
    const successor =
      named.get(entry.key) ?? named.get((entry.text.startsWith("|") ? "|" : "") + normalise(decisionOf(entry).title));
    return successor !== undefined && successor !== entry;
  };
  const withdrawn = (entry: Entry): boolean =>
    Boolean(fieldOf(entry, "superseded by")) || WITHDRAWN.test(statusOf(entry));
  return new Set(entries.filter((entry) => withdrawn(entry) || replaced(entry)));
}
