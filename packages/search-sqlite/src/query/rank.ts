import type { Concept } from "./concepts.ts";
import type { Match, Matcher } from "./matcher.ts";

/** A unit as it is ranked. Offsets and lengths are in characters of `terms`. */
export interface Candidate {
  terms: string;
  /** Terms that count as part of every passage. */
  context: string;
  zones: { offset: number; weight: number }[];
}

export interface Collection {
  units: number;
  /** The length of the unit that a typical word is in. Unlike the mean, many short entries do not pull it down. */
  typicalLength: number;
}

export interface Ranking {
  score: number;
  zone: number;
  /** The best passage's line that matches best, from 0. */
  line(): number;
}

// BM25's usual settings.
const K1 = 1.2;
const B = 0.75;
/** In a passage, having each concept counts for more than repeating one. */
const PASSAGE_K1 = 0.6;
/** About 80 words: a paragraph, or a question with its answer. */
const PASSAGE_LENGTH = 400;
const PASSAGE_WEIGHT = 1;
/** How likely a long unit's best passage is to have a concept that the unit has. */
const IN_BEST_PASSAGE = 0.5;
/** Two matches are close with up to two or three words between them. */
const CLOSE_GAP = 16;
const CLOSE_WEIGHT = 0.3;

/** The usual BM25 weight of a concept that `units` of the collection have. */
export function rarity({ units, trust }: Concept, collection: Collection): number {
  return trust * Math.log(1 + (Math.max(collection.units - units, 0) + 0.5) / (Math.max(units, 1) + 0.5));
}

function saturated(count: number, k: number, lengthNorm = 1): number {
  return (count * (k + 1)) / (count + k * lengthNorm);
}

/** Whether all of a unit of this length is one passage, as an entry or a lesson is. */
export function isShort(length: number): boolean {
  return length <= PASSAGE_LENGTH;
}

/** What `rank` is likely to give for each of a concept's weight, knowing only how often a unit has it. */
export function estimate(count: number, length: number, typicalLength: number): number {
  const inPassage = length <= PASSAGE_LENGTH ? saturated(count, PASSAGE_K1) : IN_BEST_PASSAGE;
  return saturated(count, K1, 1 - B + (B * length) / typicalLength) + PASSAGE_WEIGHT * inPassage;
}

/** The line among these matches that holds the most of the query. */
function bestLine(terms: string, matches: Match[], weights: number[]): number {
  const lines = new Map<number, Set<number>>();
  let line = 0;
  let lineEnd = terms.indexOf("\n");
  for (const { start, concept } of matches) {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = terms.indexOf("\n", lineEnd + 1);
    lines.set(line, (lines.get(line) ?? new Set<number>()).add(concept));
  }
  let best = { line: 0, score: 0 };
  for (const [each, found] of lines) {
    const score = [...found].reduce((sum, concept) => sum + (weights[concept] ?? 0), 0);
    if (score > best.score) best = { line: each, score };
  }
  return best.line;
}

/** The sum of each concept's weight times its saturated count. */
function total(counts: Uint32Array, weights: number[], k: number, lengthNorm: number): number {
  let sum = 0;
  for (let concept = 0; concept < counts.length; concept++) {
    const count = counts[concept] as number;
    if (count > 0) sum += (weights[concept] as number) * saturated(count, k, lengthNorm);
  }
  return sum;
}

/** What the matches after `from` and before `to` earn by closely following one of another concept, once for each. */
function closeness(matches: Match[], from: number, to: number, weights: number[]): number {
  let sum = 0;
  // A bit for each concept, of which a query has fewer than 32.
  let counted = 0;
  for (let index = from + 1; index < to; index++) {
    const { start, concept } = matches[index] as Match;
    const before = matches[index - 1] as Match;
    if (counted & (1 << concept) || before.concept === concept) continue;
    if (start < before.end || start - before.end > CLOSE_GAP) continue;
    counted |= 1 << concept;
    sum += CLOSE_WEIGHT * Math.min(weights[concept] as number, weights[before.concept] as number);
  }
  return sum;
}

/**
 * BM25 over the whole unit, plus the score of its best passage: a window that slides over the words, so that the
 * layout of a log makes no difference.
 */
export function rank(unit: Candidate, matcher: Matcher, weights: number[], collection: Collection): Ranking {
  const { terms, zones } = unit;
  const matches = matcher.matchesIn(terms);
  const inPassage = new Uint32Array(weights.length);
  for (const { concept } of matcher.matchesIn(unit.context)) inPassage[concept] = 1;
  const inUnit = inPassage.slice();

  let best = { passage: total(inPassage, weights, PASSAGE_K1, 1), weighted: 0, zone: 0, from: 0, to: 0 };
  for (let from = 0, to = 0, zone = 0; from < matches.length; from++) {
    const first = matches[from] as Match;
    while ((zones[zone + 1]?.offset ?? terms.length) <= first.start) zone++;
    const limit = Math.min(first.start + PASSAGE_LENGTH, zones[zone + 1]?.offset ?? terms.length);
    for (; to < matches.length && (matches[to] as Match).start < limit; to++) {
      (inPassage[(matches[to] as Match).concept] as number)++;
    }
    const passage = total(inPassage, weights, PASSAGE_K1, 1) + closeness(matches, from, to, weights);
    const weighted = passage * (zones[zone]?.weight ?? 1);
    if (weighted > best.weighted) best = { passage, weighted, zone, from, to };
    (inPassage[first.concept] as number)--;
    (inUnit[first.concept] as number)++;
  }

  const whole = total(inUnit, weights, K1, 1 - B + (B * terms.length) / collection.typicalLength);
  return {
    score: (whole + PASSAGE_WEIGHT * best.passage) * (zones[best.zone]?.weight ?? 1),
    zone: best.zone,
    line: () => bestLine(terms, matches.slice(best.from, best.to), weights),
  };
}
