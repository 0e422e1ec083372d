import type { CheckedReport } from "@cpr-memory/core/features/tokens";
import { digits, type LoadTier, percentSaved, SAVINGS, type Saving } from "@cpr-memory/core/kit";

const BAR_WIDTH = 16;

export const TIER_MEANINGS: Record<LoadTier, string> = {
  start: "instructions loaded at each start",
  "on-demand": "instructions read when needed",
  L1: "memory that is always in the brief",
  L2: "memory loaded on demand",
  L3: "memory reached by search",
  other: "other files",
};

const NOTHING = "No CLAUDE.md, AGENTS.md or memory here. Name the files to count: cpr tokens FILE…";

export function standIn(encoding: string): string {
  return `Counted with ${encoding}, a stand-in for Claude's tokenizer, which is not public.`;
}

export function bar(tokens: number, most: number): string {
  return "█".repeat(tokens > 0 ? Math.max(1, Math.round((tokens / most) * BAR_WIDTH)) : 0);
}

/** A header, a row for each file, and their total. The last column is the bar. */
export function fileRows({ files, total, tier, growth }: CheckedReport): string[][] {
  const most = files.reduce((max, { tokens }) => Math.max(max, tokens), 0);
  const hasBudgets = files.some(({ budget }) => budget !== null);
  const optional = (budget: string, before: string): string[] => [
    ...(hasBudgets ? [budget] : []),
    ...(growth ? [before] : []),
  ];
  const counts = ({ tokens, compressed }: typeof total): string[] => [
    digits(tokens),
    digits(compressed),
    `${percentSaved(tokens, compressed)}%`,
  ];
  const rows = files.map((file) => {
    const before = growth?.files.find(({ path }) => path === file.path)?.before;
    const was = before === undefined ? "" : before === null ? "new" : digits(before);
    return [
      file.path,
      file.tier,
      ...counts(file),
      ...optional(file.budget === null ? "" : digits(file.budget), was),
      bar(file.tokens, most),
    ];
  });
  return [
    ["File", "Tier", "Tokens", `At ${tier}`, "Saved", ...optional("Budget", "At base"), ""],
    ...rows,
    ["Total", "", ...counts(total), ...optional("", ""), ""],
  ];
}

export function headline({ start, total, tiers }: CheckedReport): string {
  if (!start) return `${digits(total.tokens)} tokens in all.`;
  if (tiers.length === 0) return NOTHING;
  const brief =
    start.brief === null
      ? "no brief, as there is no memory here"
      : `${digits(start.brief)} of brief (budget ${digits(start.briefBudget ?? 0)})`;
  return `Loaded at each start: ${digits(start.tokens)} tokens, which is ${digits(start.instructions)} of instructions and ${brief}.`;
}

/** For each saving: its name, its size and what was compared. */
export function savingRows({ savings, compared, tier }: CheckedReport): string[][] {
  return SAVINGS.map((kind) => {
    const counts = compared[kind];
    if (!counts) return [kind, "-", "nothing to measure"];
    const [from, to] = [digits(counts.from), digits(counts.to)];
    const meanings: Record<Saving, string> = {
      shorthand: `the same content at ${tier}: ${to} against ${from}`,
      tiering: `${to} loaded against ${from} stored`,
      restart: `a brief of ${to} against ${from} in the working files and the last three sessions`,
    };
    return [kind, `${savings[kind]}%`, meanings[kind]];
  });
}

export function verdict({ checks = [] }: CheckedReport): string {
  const failed = checks.filter(({ passed }) => !passed).length;
  if (checks.length === 0) return "Nothing was checked: no budget or limit applies.";
  return failed > 0
    ? `Checks failed: ${failed} of ${checks.length}.`
    : `Checks passed: ${checks.length} of ${checks.length}.`;
}
