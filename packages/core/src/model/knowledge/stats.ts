import type { Pattern } from "./entries.ts";

/** A percentage that came with no count weighs as much as this many uses. */
const STATED_WEIGHT = 10;
const TREND_USES = 5;
const TREND_POINTS = 10;

export interface Stats {
  /** In percent. Null if the pattern has neither a stated rate nor a use. */
  rate: number | null;
  /** Only what was counted. */
  successes: number;
  attempts: number;
  /** Whether the rate rests partly on a percentage that had no count. */
  estimated: boolean;
  /** The latest uses against all before them. Null while there are too few. */
  trend: "rising" | "falling" | "steady" | null;
  lastUsed: string | null;
}

type Tally = Pick<Stats, "successes" | "attempts" | "estimated"> & { share: number; weight: number };

function restated(tally: Tally, stated: Pattern["stated"]): Tally {
  if (!stated) return tally;
  const { percent, attempts } = stated;
  const weight = attempts ?? Math.max(STATED_WEIGHT, tally.attempts);
  const share = (percent * weight) / 100;
  if (attempts === undefined) return { ...tally, estimated: true, share, weight };
  return { successes: Math.round(share), attempts, estimated: false, share, weight };
}

function tallyOf(stated: Pattern["stated"], uses: Pattern["uses"]): Tally {
  let tally = restated({ successes: 0, attempts: 0, estimated: false, share: 0, weight: 0 }, stated);
  for (const use of uses) {
    tally.successes += Number(use.success);
    tally.share += Number(use.success);
    tally.attempts++;
    tally.weight++;
    tally = restated(tally, use.stated);
  }
  return tally;
}

function trendOf(stated: Pattern["stated"], uses: Pattern["uses"]): Stats["trend"] {
  const lastStated = uses.findLastIndex((use) => use.stated);
  const comparable = stated || lastStated >= 0 ? uses.length - lastStated - 1 : Math.floor(uses.length / 2);
  const count = Math.min(TREND_USES, comparable);
  if (count < 2) return null;
  const before = tallyOf(stated, uses.slice(0, -count));
  const change = 100 * (tallyOf(undefined, uses.slice(-count)).share / count - before.share / before.weight);
  if (Math.abs(change) <= TREND_POINTS + 1e-9) return "steady";
  return change > 0 ? "rising" : "falling";
}

/** Derived each time, never stored: a stored count would conflict as soon as two machines used the pattern. */
export function statsOf({ stated, lastUsed, uses: written }: Pick<Pattern, "stated" | "lastUsed" | "uses">): Stats {
  const uses = written.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const { successes, attempts, estimated, share, weight } = tallyOf(stated, uses);
  const days = [lastUsed, uses.at(-1)?.time].flatMap((text) => text?.match(/\d{4}-\d\d-\d\d/)?.[0] ?? []);
  return {
    rate: weight > 0 ? Math.round((100 * share) / weight) : null,
    successes,
    attempts,
    estimated,
    trend: trendOf(stated, uses),
    lastUsed: days.sort().at(-1) ?? null,
  };
}

/** Such as `95% (19/20 attempts), falling`. */
export function describeStats({ rate, successes, attempts, estimated, trend }: Stats): string {
  if (rate === null) return "not used yet";
  const basis = estimated
    ? `from a stated rate; ${successes}/${attempts} recorded`
    : `${successes}/${attempts} attempts`;
  return `${rate}% (${basis})${trend ? `, ${trend}` : ""}`;
}
