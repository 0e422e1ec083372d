import { EVERYDAY } from "./cues/everyday.ts";
import { filesIn, termsOf } from "./terms.ts";

/** A lesson or a curated entry. */
export interface Matchable {
  id: string;
  text: string;
  /** The files that it is about, if more are known than its text names. */
  files?: readonly string[];
  /** Terms of the message around it, as `Lesson.about` has them. */
  about?: readonly string[];
  /** The key of its session in `topics`. */
  session?: string;
}

/** Plain JSON. A list of postings is flat: an item's index, its weight in tenths, the next index, and so on. */
export interface MatchTable {
  items: { id: string; text: string; files: string[]; session: number }[];
  terms: Record<string, number[]>;
  /** The same, of sessions. */
  topics: Record<string, number[]>;
}

/** What a term counts where it only stands near the passage. */
const NEARBY = 0.4;
const TYPICAL_TERMS = 18;
/** A small memory cannot show which words are rare, so it is weighed as if it had this many more items. */
const UNSEEN_ITEMS = 100;

let everyday: Set<string> | undefined;

/** How much a term tells before any memory is seen, from 0 to 1. */
export function tellingness(term: string): number {
  everyday ??= new Set(termsOf(EVERYDAY));
  if (everyday.has(term) || /^\d+$/.test(term)) return 0.25;
  // A CJK word of three characters gives two pairs, and one more with each neighbour.
  if (term.charCodeAt(0) > 0x3000) return 0.7;
  // Short words are the frequent ones.
  return Math.min(1, 0.4 + term.length / 10);
}

function postings(documents: Map<string, number>[], unseen: number): Record<string, number[]> {
  const lists = new Map<string, [number, number][]>();
  for (const [index, weights] of documents.entries())
    for (const [term, weight] of weights) {
      const list = lists.get(term) ?? [];
      list.push([index, weight]);
      lists.set(term, list);
    }
  const total = documents.length + unseen;
  return Object.fromEntries(
    [...lists].map(([term, list]) => {
      const spread = list.reduce((sum, [, weight]) => sum + Math.min(weight, 1), 0);
      // Scaled so that a term of one item counts about 1 at any size, and one threshold fits all.
      const rarity = Math.log(1 + total / Math.max(spread, 1)) / Math.log(1 + total);
      return [term, list.flatMap(([index, weight]) => [index, Math.round(10 * weight * rarity * tellingness(term))])];
    }),
  );
}

/** `topics` has, for each session, text that says what it was about: its title and requests. */
export function buildMatchTable(
  items: readonly Matchable[],
  topics: ReadonlyMap<string, string> = new Map(),
): MatchTable {
  const sessions = new Map([...topics].map(([key, text], index) => [key, { index, terms: new Set(termsOf(text)) }]));
  const documents = items.map(({ text, about = [], session = "" }) => {
    const own = new Set(termsOf(text));
    const weight = 1 / (0.8 + (0.2 * own.size) / TYPICAL_TERMS);
    for (const term of [...own, ...about]) sessions.get(session)?.terms.add(term);
    return new Map([
      ...about.map((term) => [term, NEARBY] as const),
      ...[...own].map((term) => [term, weight] as const),
    ]);
  });
  return {
    items: items.map(({ id, text, files, session = "" }) => ({
      id,
      text,
      files: [...(files ?? filesIn(text))],
      session: sessions.get(session)?.index ?? -1,
    })),
    terms: postings(documents, UNSEEN_ITEMS),
    topics: postings(
      [...sessions.values()].map(({ terms }) => new Map([...terms].map((term) => [term, 1]))),
      5,
    ),
  };
}
