import { isNote } from "../../model/documents/words.ts";
import { claimOf, relationOf, resembles } from "../../model/lessons/compare.ts";
import type { FiledEntry } from "./entries.ts";

const MOST = 3;
/** Longer texts are about many things, and their words say little about whether they agree. */
const LONGEST = 1000;
const ORDER = ["contradicts", "repeats", "resembles"] as const;

export type Relation = (typeof ORDER)[number];

/** Tasks are compared with tasks, and what is stated with what is stated. A scratch note claims nothing. */
function familyOf(entry: FiledEntry["entry"]): "task" | "statement" | undefined {
  if (entry.kind === "task" || entry.kind === "next") return "task";
  return entry.kind === "fact" || entry.kind === "decision" || isNote(entry) ? "statement" : undefined;
}

export const isStatement = ({ entry, text }: FiledEntry): boolean =>
  familyOf(entry) === "statement" && text.length <= LONGEST;

/** The live entries that one seems to contradict or repeat, the most pressing first. */
export function relatedTo(one: FiledEntry, all: FiledEntry[]): { other: FiledEntry; relation: Relation }[] {
  const family = familyOf(one.entry);
  if (!family || one.text.length > LONGEST) return [];
  const claim = claimOf(one.text);
  const found = all.toReversed().flatMap((other) => {
    if (other.id === one.id || !other.live || familyOf(other.entry) !== family || other.text.length > LONGEST)
      return [];
    const theirs = claimOf(other.text);
    const relation: Relation | undefined =
      relationOf(claim, theirs) ?? (resembles(claim, theirs) ? "resembles" : undefined);
    // "Upgrade to 18" and "Upgrade to 19" are two pieces of work.
    return relation && (family === "statement" || relation === "repeats") ? { other, relation } : [];
  });
  return found.sort((a, b) => ORDER.indexOf(a.relation) - ORDER.indexOf(b.relation)).slice(0, MOST);
}
