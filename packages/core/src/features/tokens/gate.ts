import { digits } from "../../base/wording.ts";
import { SAVINGS, type Saving, sum, type TokenReport } from "../../model/tokens/report.ts";
import type { Growth } from "./growth.ts";

const LARGEST_NAMED = 3;

export interface Limits {
  /** For all that is loaded at the start, or for the named files together. */
  maxTokens?: number;
  minSavings?: Partial<Record<Saving, number>>;
  /** In percent. */
  maxGrowth?: number;
}

export interface Check {
  kind: "budget" | "max-tokens" | "min-savings" | "max-growth" | "readable";
  /** A path, a pattern, a kind of saving or "total". */
  subject: string;
  passed: boolean;
  message: string;
}

/** A report with what the gate found, as every format prints it. */
export interface CheckedReport extends TokenReport {
  growth?: Growth;
  passed?: boolean;
  checks?: Check[];
}

export interface Findings {
  /** Budget patterns that match no file. */
  unmatched: string[];
  /** Why an instruction file could not be counted. */
  unreadable: string[];
}

function atMost(kind: Check["kind"], subject: string, opening: string, tokens: number, limit: number): Check {
  const verdict = tokens > limit ? `${digits(tokens - limit)} over` : "within";
  return {
    kind,
    subject,
    passed: tokens <= limit,
    message: `${opening} ${digits(tokens)} tokens, ${verdict} the budget of ${digits(limit)}.`,
  };
}

function largest(parts: { path: string; tokens: number }[]): string {
  const named = parts.toSorted((a, b) => b.tokens - a.tokens).slice(0, LARGEST_NAMED);
  return named.map(({ path, tokens }) => `${path} (${digits(tokens)})`).join(", ");
}

function totalCheck({ files, total, start }: TokenReport, limit: number): Check {
  const parts = start ? files.filter(({ tier }) => tier === "start") : files;
  const brief = start?.brief ? [{ path: "the brief", tokens: start.brief }] : [];
  const check = atMost(
    "max-tokens",
    "total",
    start ? "Each start loads" : "The total is",
    (start ?? total).tokens,
    limit,
  );
  return check.passed ? check : { ...check, message: `${check.message} Largest: ${largest([...parts, ...brief])}.` };
}

function savingCheck({ compared, savings, start, files }: TokenReport, kind: Saving, least: number): Check {
  const counts = compared[kind];
  const check = { kind: "min-savings", subject: kind } as const;
  if (!counts) {
    const noMemory = start
      ? "there is no memory here (in CI, run `cpr sync --pull` first)"
      : "it is for the whole project, so name no files";
    const why = kind === "shorthand" ? "there is no text to shorten" : noMemory;
    return { ...check, passed: false, message: `The ${kind} saving cannot be measured: ${why}.` };
  }
  const passed = (counts.from - counts.to) * 100 >= least * counts.from;
  const where = kind === "shorthand" && !passed ? ` Largest: ${largest(files)}.` : "";
  // Rounded, a near miss would read "10%, under the minimum of 10%".
  const shown = !passed && (savings[kind] ?? 0) >= least ? "just" : `${savings[kind]}%,`;
  return {
    ...check,
    passed,
    message: `The ${kind} saving is ${shown} ${passed ? "at least" : "under"} the minimum of ${least}%.${where}`,
  };
}

function growthChecks({ start, files }: TokenReport, { base, files: tracked }: Growth, most: number): Check[] {
  const kind = "max-growth";
  if (tracked.length === 0) {
    return [
      { kind, subject: "total", passed: false, message: "Growth cannot be measured: git tracks none of the files." },
    ];
  }
  const compare = (subject: string, name: string, before: number, after: number): Check => {
    const passed = (after - before) * 100 <= most * before;
    const percent =
      before > 0 ? ` (${after >= before ? "+" : ""}${(((after - before) / before) * 100).toFixed(1)}%)` : "";
    const change = `went from ${digits(before)} tokens at ${base} to ${digits(after)}${percent}`;
    return {
      kind,
      subject,
      passed,
      message: `${name} ${change}, ${passed ? "within" : "over"} the limit of ${most}%.`,
    };
  };
  const checks = tracked.flatMap(({ path, before, after }) =>
    before === null ? [] : compare(path, path, before, after),
  );

  // A new file has nothing to be compared with, but it adds to the total. Else growth could hide in a new import.
  const atStart = new Set(files.filter(({ tier }) => !start || tier === "start").map(({ path }) => path));
  const loaded = tracked.filter(({ path }) => atStart.has(path));
  const added = loaded.filter(({ before }) => before === null).map(({ path }) => path);
  const before = sum(loaded.map((file) => file.before ?? 0));
  if (added.length === 0 || before === 0) return checks;
  return [
    ...checks,
    compare("total", `With ${added.join(", ")} added, the total`, before, sum(loaded.map(({ after }) => after))),
  ];
}

export function checksOf(report: CheckedReport, limits: Limits, { unmatched, unreadable }: Findings): Check[] {
  const { maxTokens, minSavings = {}, maxGrowth } = limits;
  return [
    ...unreadable.map((message): Check => ({ kind: "readable", subject: "instructions", passed: false, message })),
    ...unmatched.map(
      (subject): Check => ({
        kind: "budget",
        subject,
        passed: false,
        message: `tokens.budgets: "${subject}" matches no file in the project.`,
      }),
    ),
    ...report.files.flatMap(({ path, tokens, budget }) =>
      budget === null ? [] : atMost("budget", path, `${path} has`, tokens, budget),
    ),
    ...(maxTokens === undefined ? [] : [totalCheck(report, maxTokens)]),
    ...SAVINGS.flatMap((kind) => (minSavings[kind] === undefined ? [] : savingCheck(report, kind, minSavings[kind]))),
    ...(maxGrowth === undefined || !report.growth ? [] : growthChecks(report, report.growth, maxGrowth)),
  ];
}
