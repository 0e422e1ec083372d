import { type Document, type Entry, fieldOf } from "../documents/document.ts";
import { parseRate, type StatedRate, USE } from "../documents/schemas/knowledge.ts";

/** One time that a pattern was used, or that a failure happened. */
export interface Use {
  /** With its UTC offset. */
  time: string;
  success: boolean;
  /** The rate that its author gave, this use included. */
  stated?: StatedRate;
  /** The short id that the session's log has too. */
  session?: string;
  note?: string;
  author?: string;
}

export interface Pattern {
  kind: "pattern";
  name: string;
  prompt?: string;
  context?: string;
  gotcha?: string;
  /** The rate before any recorded use. */
  stated?: StatedRate;
  /** As written in the entry. `statsOf` gives the day of the latest use. */
  lastUsed?: string;
  uses: Use[];
}

export interface Failure {
  kind: "failure";
  /** What was tried. */
  name: string;
  problem?: string;
  solution?: string;
  timeWasted?: string;
  context?: string;
  date?: string;
  uses: Use[];
}

/** A pattern or a failure, with the entry that it was read from. */
export type Knowledge = (Pattern | Failure) & { entry: Entry };

const USE_DETAILS = /^(?:, rate ([\d.%/]{1,20}))?(?:, session (\w+))?(?::(.*))?/;
const RATE_IN_TITLE = /\((\d[\d.]{0,5}%) success\)$/i;

function unquoted(text: string | undefined): string | undefined {
  return text?.replace(/^["“]([\s\S]*)["”]$/, "$1") || undefined;
}

function useOf({ text, author }: Entry): Use[] {
  const [lead = "", time = "", result] = USE.exec(text) ?? [];
  if (Number.isNaN(Date.parse(time))) return [];
  const [, rate = "", session, note] = USE_DETAILS.exec(text.slice(lead.length)) ?? [];
  return [{ time, success: result === "success", stated: parseRate(rate), session, note: note?.trim(), author }];
}

function patternOf(entry: Entry): Pattern {
  return {
    kind: "pattern",
    name: entry.title.replace(RATE_IN_TITLE, "").trim(),
    prompt: unquoted(fieldOf(entry, "prompt")),
    context: fieldOf(entry, "context"),
    gotcha: fieldOf(entry, "gotcha"),
    stated: parseRate(fieldOf(entry, "success rate") ?? RATE_IN_TITLE.exec(entry.title)?.[1] ?? ""),
    lastUsed: fieldOf(entry, "last used"),
    uses: [],
  };
}

function failureOf(entry: Entry): Failure {
  return {
    kind: "failure",
    name: unquoted(entry.title.replace(/^❌\uFE0F?\s*/, "")) ?? "",
    problem: fieldOf(entry, "problem"),
    solution: unquoted(fieldOf(entry, "better approach", "solution")),
    timeWasted: fieldOf(entry, "time wasted"),
    context: fieldOf(entry, "context"),
    date: fieldOf(entry, "date"),
    uses: [],
  };
}

/** The patterns or failures of one file, each with its uses. */
export function readKnowledge({ entries }: Document): Knowledge[] {
  const found: Knowledge[] = [];
  for (const entry of entries) {
    if (entry.kind === "use") found.at(-1)?.uses.push(...useOf(entry));
    else if (entry.kind === "pattern") found.push({ ...patternOf(entry), entry });
    else if (entry.kind === "failure") found.push({ ...failureOf(entry), entry });
  }
  return found;
}
