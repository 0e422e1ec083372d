import { type Document, type Entry, fieldOf } from "../document.ts";
import type { Section } from "../edit.ts";
import { parseField } from "../fields.ts";
import type { Outline } from "../outline.ts";
import type { DocumentSchema, Span } from "../schema.ts";
import { contentBlocks, spanOf } from "../split.ts";

export const NOTE_LABELS = {
  context: "Context",
  discovery: "Discoveries",
  blocker: "Blockers",
  next: "Next Actions",
  reference: "References",
} as const;
export type NoteKind = keyof typeof NOTE_LABELS;

export const RECAP: Section = { name: "Previously On...", pattern: /^previously on/i };

const KINDS = new Map<string, NoteKind>([
  ["context", "context"],
  ["discovery", "discovery"],
  ["discoveries", "discovery"],
  ["blocker", "blocker"],
  ["blockers", "blocker"],
  ["next", "next"],
  ["next action", "next"],
  ["next actions", "next"],
  ["next steps", "next"],
  ["reference", "reference"],
  ["references", "reference"],
]);
const NAMES = new Set(KINDS.keys());

/** The kind that a line such as `**Blockers**:` introduces, and whether text follows on the same line. */
export function labelOf(line: string): { kind: NoteKind; rest: string } | undefined {
  const field = parseField(line, NAMES);
  const kind = field && KINDS.get(field.name);
  return kind && { kind, rest: line.slice(field.prefix.length).trim() };
}

function split(outline: Outline): Span[] {
  const spans: Span[] = [];
  let kind = "note";
  for (const block of contentBlocks(outline)) {
    const label = block.type === "paragraph" ? labelOf(outline.lines[block.from]?.visible ?? "") : undefined;
    if (block.type === "heading") {
      const name = block.heading.toLowerCase().replace(/^\W+|:$/g, "");
      kind = RECAP.pattern?.test(name) ? "recap" : (KINDS.get(name) ?? "note");
    } else if (label && kind !== "recap") {
      kind = label.kind;
      if (label.rest || block.to > block.from + 1) spans.push(spanOf(block, kind));
    } else if (block.type === "item" || (block.type === "paragraph" && kind !== "note")) {
      spans.push(spanOf(block, kind));
    }
  }
  return spans;
}

export const notesSchema: DocumentSchema = {
  name: "notes",
  paths: ["NOTES.md"],
  tier: "L2",
  maxLines: 500,
  fields: ["Resolved"],
  opener: new RegExp(`^(?:\\*\\*|__)?(?:${[...NAMES].join("|")})(?:\\*\\*|__)? ?:`, "i"),
  split,
};

/** The day in the heading that a note lies under. */
export function noteDay({ section }: Pick<Entry, "section">): string | undefined {
  return section.join(" ").match(/\d{4}-\d\d-\d\d/)?.[0];
}

/** A note's words, without a label on the same line. */
export function noteText(entry: Entry): string {
  const [, ...rest] = entry.text.split("\n");
  return [labelOf(entry.title)?.rest ?? entry.title, ...rest].join("\n").trim();
}

const LIVE_DAYS = 3;

/** Notes of one kind that still hold, newest first: those of its last `dayCount` days, back to a note that says "None". */
export function liveNotes({ entries }: Document, kind: NoteKind, dayCount: number = LIVE_DAYS): Entry[] {
  const day = (entry: Entry): string => noteDay(entry) ?? "";
  const notes = entries.filter((entry) => entry.kind === kind).reverse();
  // `localeCompare` would load the collation tables, which costs the start hook a tenth of its time.
  notes.sort((a, b) => Number(day(a) < day(b)) - Number(day(a) > day(b)));
  const days = new Set([...new Set(notes.map(day))].slice(0, dayCount));
  const cleared = notes.findIndex((entry) => /^(?:none|n\/a|nothing)\s*(?:$|[-–—.,:;(])/i.test(noteText(entry)));
  return notes
    .slice(0, cleared < 0 ? undefined : cleared)
    .filter((entry) => days.has(day(entry)) && !entry.checked && !fieldOf(entry, "resolved"));
}
