import type { CompressionTier } from "../settings.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** Instruction files are `start` or `on-demand`, memory files L1 to L3, and any other file `other`. */
export const LOAD_TIERS = ["start", "on-demand", "L1", "L2", "L3", "other"] as const;
export type LoadTier = (typeof LOAD_TIERS)[number];

export const SAVINGS = ["shorthand", "tiering", "restart"] as const;
export type Saving = (typeof SAVINGS)[number];

export interface Source {
  path: string;
  absolute: string;
  tier: LoadTier;
  text: string;
  /** What the agent is given, if that is less than `text`. */
  loaded?: string;
  /** The tightest of the budgets that match. */
  budget?: number;
}

/** The texts to measure. */
export interface Survey {
  files: Source[];
  /** Absent when the user named the files. */
  project?: {
    /** L3 files that are counted and not listed: there may be thousands. */
    vault: Iterable<string>;
    /** Absent when there is no memory. `whole` is what a restart would read without a brief. */
    brief?: { text: string; budget: number; whole: string[] };
  };
}

export interface FileTokens {
  path: string;
  tier: LoadTier;
  tokens: number;
  /** In shorthand. */
  compressed: number;
  budget: number | null;
}

export interface TokenReport {
  encoding: string;
  /** The tier of shorthand behind `compressed`. */
  tier: CompressionTier;
  files: FileTokens[];
  /** The sum of `files`. */
  total: { tokens: number; compressed: number };
  /** All that is stored, the unlisted L3 files too. */
  tiers: { tier: LoadTier; files: number; tokens: number }[];
  /** What each session starts with. Null when the user named the files. */
  start: { tokens: number; instructions: number; brief: number | null; briefBudget: number | null } | null;
  /** In percent. Null where there is nothing to measure. */
  savings: Record<Saving, number | null>;
  /** The two counts behind each saving. */
  compared: Record<Saving, { from: number; to: number } | null>;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** To one decimal place. */
export function percentSaved(from: number, to: number): number {
  return from === 0 ? 0 : Math.round(((from - to) / from) * 1000) / 10;
}

export function measure(
  { files: sources, project }: Survey,
  tokenizer: Tokenizer,
  tier: CompressionTier,
  shorten: (text: string) => string,
): TokenReport {
  const count = (text: string): number => tokenizer.count(text);
  const files = sources.map(({ path, tier, text, budget }) => ({
    path,
    tier,
    tokens: count(text),
    compressed: count(shorten(text)),
    budget: budget ?? null,
  }));
  const total = {
    tokens: sum(files.map(({ tokens }) => tokens)),
    compressed: sum(files.map(({ compressed }) => compressed)),
  };

  const vault = Array.from(project?.vault ?? [], (text) => ({ tier: "L3", tokens: count(text) }));
  const tiers = LOAD_TIERS.map((tier) => {
    const members = [...files, ...vault].filter((file) => file.tier === tier);
    return { tier, files: members.length, tokens: sum(members.map(({ tokens }) => tokens)) };
  }).filter(({ files }) => files > 0);

  const instructions = sum(
    sources.filter(({ tier }) => tier === "start").map(({ text, loaded }) => count(loaded ?? text)),
  );
  const brief = project?.brief ? count(project.brief.text) : null;
  const loaded = instructions + (brief ?? 0);
  const deferred = sum(tiers.filter(({ tier }) => tier !== "start" && tier !== "other").map(({ tokens }) => tokens));
  const whole = sum(project?.brief?.whole.map(count) ?? []);
  const compared = {
    shorthand: total.tokens > 0 ? { from: total.tokens, to: total.compressed } : null,
    tiering: project && deferred > 0 ? { from: instructions + deferred, to: loaded } : null,
    restart: brief !== null && whole > 0 ? { from: whole, to: brief } : null,
  };
  const saving = (kind: Saving): number | null =>
    compared[kind] && percentSaved(compared[kind].from, compared[kind].to);

  return {
    encoding: tokenizer.name,
    tier,
    files,
    total,
    tiers,
    start: project ? { tokens: loaded, instructions, brief, briefBudget: project.brief?.budget ?? null } : null,
    savings: { shorthand: saving("shorthand"), tiering: saving("tiering"), restart: saving("restart") },
    compared,
  };
}
