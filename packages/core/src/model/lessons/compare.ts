import { type Signals, signalsFor } from "./signals.ts";
import { sharedCount, termsOf } from "./terms.ts";

/** What a text says, in a form that is quick to compare with many others. */
export interface Claim {
  terms: Set<string>;
  /** The terms of each clause that is affirmed, and of each that is denied. */
  affirmed: Set<string>[];
  denied: Set<string>[];
  /** The "pnpm" of "use pnpm for installs". */
  chosen: string | undefined;
}

const CLAUSE_END = /[,;:.!?](?:\s|$)|[，；：。！？、()—]| - | (?:but|because|so|and(?= (?:never|not|don't|always))) /;

function addClause(claim: Claim, clause: string, signals: Signals): void {
  const add = (list: Set<string>[], text: string): void => {
    const terms = termsOf(text);
    if (terms.length > 0) list.push(new Set(terms));
  };
  const rather = signals.pattern("rather").exec(clause);
  const not = rather ?? signals.pattern("not").exec(clause);
  const [before, after] = not ? [clause.slice(0, not.index), clause.slice(not.index + not[0].length)] : [clause, ""];
  // "Use pnpm not yarn" affirms its first half, and "the cache is not shared" does not.
  const twoSided = rather || (!signals.verbLast && signals.has("choose", before) && termsOf(before).length > 0);
  const [yes, no] = !not
    ? [clause, ""]
    : !twoSided
      ? ["", `${before} ${after}`]
      : signals.verbLast
        ? [after, before]
        : [before, after];
  add(claim.affirmed, yes.replace(signals.pattern("choose"), " "));
  // "Never push without asking" is against neither pushing nor asking.
  if (!signals.has("unless", no)) add(claim.denied, no.replace(signals.pattern("choose"), " "));
  const choice = signals.pattern("choose").exec(yes);
  if (choice)
    claim.chosen ??= signals.verbLast
      ? termsOf(yes.slice(0, choice.index)).at(-1)
      : termsOf(yes.slice(choice.index + choice[0].length))[0];
}

export function claimOf(text: string): Claim {
  const signals = signalsFor(text);
  const claim: Claim = { terms: new Set(termsOf(text)), affirmed: [], denied: [], chosen: undefined };
  for (const clause of text.toLowerCase().replaceAll("’", "'").split(CLAUSE_END)) addClause(claim, clause, signals);
  return claim;
}

const alike = (denied: Set<string>, affirmed: Set<string>): boolean => {
  const shared = sharedCount(denied, affirmed);
  return shared >= denied.size * 0.85 && shared >= affirmed.size / 3;
};

/** A text that itself affirms and denies the same words, as "it failed, and now does not fail", takes no side on them. */
function denies(a: Claim, b: Claim): boolean {
  const least = Math.min(a.terms.size, b.terms.size);
  return a.denied.some(
    (denied) =>
      !b.denied.some((also) => sharedCount(denied, also) >= denied.size * 0.75) &&
      b.affirmed.some((affirmed) => alike(denied, affirmed)) &&
      // One word in a long text is a passing mention.
      (denied.size > 1 || least <= 3),
  );
}

/** The same words but for a number or the thing chosen: "the port is 3000" and "the port is 8080". */
function differInValue(a: Claim, b: Claim): boolean {
  if (a.affirmed.length === 0 || b.affirmed.length === 0) return false;
  const [onlyA, onlyB] = [
    [...a.terms].filter((term) => !b.terms.has(term)),
    [...b.terms].filter((term) => !a.terms.has(term)),
  ];
  if (onlyA.length === 0 || onlyB.length === 0 || onlyA.length === a.terms.size) return false;
  if ([...onlyA, ...onlyB].every((term) => /^v?\d/.test(term))) return true;
  return onlyA.length === 1 && onlyB.length === 1 && onlyA[0] === a.chosen && onlyB[0] === b.chosen;
}

export function relationOf(a: Claim, b: Claim): "repeats" | "contradicts" | undefined {
  const shared = sharedCount(a.terms, b.terms);
  const [least, most] = [Math.min(a.terms.size, b.terms.size), Math.max(a.terms.size, b.terms.size)];
  if (shared === 0 || shared < least / 2) return undefined;
  if (denies(a, b) || denies(b, a) || differInValue(a, b)) return "contradicts";
  // In a short text every word counts: "never commit secrets" is not "never commit binaries".
  const oneSwapped = least < 14 && least === most && shared === least - 1;
  const same =
    least < 8 ? shared === least && most <= least * 2 : !oneSwapped && shared >= least * 0.7 && shared >= most * 0.35;
  return same ? "repeats" : undefined;
}

/** The same but for one word on each side, which may be its rival: "the main database is Postgres", and "… is MySQL". */
export function resembles(a: Claim, b: Claim): boolean {
  const shared = sharedCount(a.terms, b.terms);
  return shared >= 2 && shared >= Math.max(a.terms.size, b.terms.size) - 1;
}

/** Whether two texts say the same, in nearly the same words. */
export const repeats = (a: string, b: string): boolean => relationOf(claimOf(a), claimOf(b)) === "repeats";

/** Whether one text seems to deny the other. It compares words: that yarn and pnpm are rivals is known only where a text says so. */
export const contradicts = (a: string, b: string): boolean => relationOf(claimOf(a), claimOf(b)) === "contradicts";
