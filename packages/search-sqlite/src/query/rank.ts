import type { Concept, Phrase } from "./concepts.ts";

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
  line: number;
}

interface Match {
  start: number;
  end: number;
  concept: number;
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

function endsTerm(text: string, index: number): boolean {
  return !(text.charCodeAt(index) > 32);
}

/** Where the phrase ends, if it starts at `start`. It may run over a line's end. */
function phraseEnd(text: string, start: number, { terms, open }: Phrase): number | undefined {
  let position = start;
  for (const [index, term] of terms.entries()) {
    while (text.charCodeAt(position) <= 32) position++;
    if (!text.startsWith(term, position)) return undefined;
    position += term.length;
    if (!endsTerm(text, position) && !(open && index === terms.length - 1)) return undefined;
  }
  return position;
}

function matchesIn(text: string, concepts: Concept[]): Match[] {
  const matches: Match[] = [];
  concepts.forEach(({ phrases }, concept) => {
    for (const phrase of phrases) {
      const first = phrase.terms[0] ?? " ";
      for (let start = text.indexOf(first); start >= 0; start = text.indexOf(first, start + first.length)) {
        const end = endsTerm(text, start - 1) ? phraseEnd(text, start, phrase) : undefined;
        if (end) matches.push({ start, end, concept });
      }
    }
  });
  return matches.sort((a, b) => a.start - b.start);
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

/**
 * BM25 over the whole unit, plus the score of its best passage: a window that slides over the words, so that the
 * layout of a log makes no difference.
 */
export function rank(unit: Candidate, concepts: Concept[], weights: number[], collection: Collection): Ranking {
  const matches = matchesIn(unit.terms, concepts);
  const inPassage = weights.map(() => 0);
  for (const { concept } of matchesIn(unit.context, concepts)) inPassage[concept] = 1;
  const inUnit = [...inPassage];
  for (const { concept } of matches) inUnit[concept] = (inUnit[concept] ?? 0) + 1;
  const sum = (counts: number[], k: number, lengthNorm?: number): number =>
    counts.reduce((total, count, concept) => total + (weights[concept] ?? 0) * saturated(count, k, lengthNorm), 0);

  /** What a match earns by closely following a match of another concept. */
  const closeness = matches.map(({ start, concept }, index) => {
    const before = matches[index - 1];
    if (!before || before.concept === concept || start < before.end || start - before.end > CLOSE_GAP) return 0;
    return CLOSE_WEIGHT * Math.min(weights[concept] ?? 0, weights[before.concept] ?? 0);
  });

  let best = { passage: sum(inPassage, PASSAGE_K1), weighted: 0, zone: 0, from: 0, to: 0 };
  let zone = 0;
  let to = 0;
  for (const [from, first] of matches.entries()) {
    while ((unit.zones[zone + 1]?.offset ?? Number.POSITIVE_INFINITY) <= first.start) zone++;
    const limit = Math.min(first.start + PASSAGE_LENGTH, unit.zones[zone + 1]?.offset ?? Number.POSITIVE_INFINITY);
    for (let next = matches[to]; next && next.start < limit; next = matches[++to]) {
      inPassage[next.concept] = (inPassage[next.concept] ?? 0) + 1;
    }
    const close = weights.map(() => 0);
    for (let index = from + 1; index < to; index++) close[matches[index]?.concept ?? 0] ||= closeness[index] ?? 0;
    const passage = sum(inPassage, PASSAGE_K1) + close.reduce((total, each) => total + each, 0);
    const weighted = passage * (unit.zones[zone]?.weight ?? 1);
    if (weighted > best.weighted) best = { passage, weighted, zone, from, to };
    inPassage[first.concept] = (inPassage[first.concept] ?? 1) - 1;
  }

  const whole = sum(inUnit, K1, 1 - B + (B * unit.terms.length) / collection.typicalLength);
  return {
    score: (whole + PASSAGE_WEIGHT * best.passage) * (unit.zones[best.zone]?.weight ?? 1),
    zone: best.zone,
    line: bestLine(unit.terms, matches.slice(best.from, best.to), weights),
  };
}
