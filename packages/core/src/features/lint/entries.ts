import { messageOf } from "../../base/errors.ts";
import type { Document, Entry } from "../../model/documents/document.ts";
import { CONFLICT_MARK } from "../../model/documents/stamp.ts";
import { readKnowledge } from "../../model/knowledge/entries.ts";
import { statsOf } from "../../model/knowledge/stats.ts";
import { daysBetween } from "../../workspace/archive/moves.ts";
import { gistOf } from "../../workspace/archive/supplied.ts";
import { withTwinsJoined } from "../../workspace/memory/knowledge-library.ts";
import type { Fault } from "./finding.ts";

const WEAK_PERCENT = 60;
const STALE_DAYS = 90;
const MAX_PROMPT_WORDS = 200;
/** "None" and "See above" are said again for good reason. */
const MIN_DUPLICATE_LENGTH = 12;

const ADVICE: Record<string, string> = {
  notes: "run `cpr tidy`, with --days if need be",
  memory: "move the details to a topic file",
  profile: "move the details to a topic file",
  instructions: "run `cpr preserve` or `cpr slim`",
};

export function lengthFaults({ lines, schema: { name, maxLines } }: Document): Fault[] {
  if (maxLines === undefined || lines.length <= maxLines) return [];
  const message = `${lines.length} lines, and the limit is ${maxLines}; ${ADVICE[name] ?? "split it"}`;
  return [{ rule: "too-long", from: maxLines, message }];
}

export function conflictFaults({ lines, literal }: Document): Fault[] {
  return lines.flatMap(({ text }, from): Fault[] => {
    const marked = !literal.has(from) && text.trimEnd().endsWith(CONFLICT_MARK);
    if (marked) return [{ rule: "conflict", from, message: "sync kept two versions; keep one with `cpr resolve`" }];
    return !literal.has(from) && /^<{7} /.test(text)
      ? [{ rule: "conflict", from, message: "a merge is unfinished" }]
      : [];
  });
}

/** What the schema itself objects to. */
export function schemaFaults({ schema, entries }: Document): Fault[] {
  const objections = (entry: Entry): string[] => {
    try {
      return schema.lint?.(entry) ?? [];
    } catch (error) {
      return [`the schema "${schema.name}" failed on it: ${messageOf(error)}`];
    }
  };
  return entries.flatMap((entry) =>
    objections(entry).map((fault) => ({
      rule: "broken-entry",
      from: entry.from,
      to: entry.to,
      message: `${entry.kind}: ${fault}`,
    })),
  );
}

export function patternFaults(document: Document, today: string): Fault[] {
  return withTwinsJoined(readKnowledge(document)).flatMap((item) => {
    if (item.kind !== "pattern") return [];
    const { from } = item.entry;
    const { rate, lastUsed } = statsOf(item);
    const idle = lastUsed ? daysBetween(lastUsed, today) : 0;
    const words = item.prompt?.split(/\s+/).length ?? 0;
    const faults: Fault[] = [];
    if (rate !== null && rate < WEAK_PERCENT) {
      faults.push({ rule: "weak-pattern", from, message: `it works ${rate}% of the time, under ${WEAK_PERCENT}%` });
    }
    if (idle > STALE_DAYS) faults.push({ rule: "stale-pattern", from, message: `it was last used ${idle} days ago` });
    if (words > MAX_PROMPT_WORDS) {
      faults.push({ rule: "wordy-pattern", from, message: `its prompt has ${words} words, over ${MAX_PROMPT_WORDS}` });
    }
    return faults;
  });
}

/** Finds entries that say what an earlier one said, in the same file or in another. */
export class Duplicates {
  private readonly seen = new Map<string, string>();

  in(document: Document, path: string): Fault[] {
    const names = new Map(readKnowledge(document).map(({ entry, name }) => [entry, name]));
    const outermost = new Set(document.parts);
    return document.entries.flatMap((entry): Fault[] => {
      // A task is done again, and a nested step recurs under each task.
      if (entry.checked || entry.conflicted || !outermost.has(entry)) return [];
      const name = names.get(entry);
      const gist = gistOf(name ?? (entry.kind === "task" ? entry.title : entry.text));
      if (name === undefined && (gist.length < MIN_DUPLICATE_LENGTH || /^\S+:$/.test(gist))) return [];
      // Notes are a diary: a blocker that lasts is rightly noted on each day.
      const diary = document.schema.name === "notes" ? entry.section.join("\n") : "";
      const key = [name === undefined ? "" : path, diary, gist].join("\0");
      const first = this.seen.get(key);
      if (first) return [{ rule: "duplicate", from: entry.from, message: `it repeats ${first}` }];
      this.seen.set(key, `${path}:${entry.from + 1}`);
      return [];
    });
  }
}
