import { SIGNS_OF_ENGLISH } from "../words/signs-of-english.ts";
import { stemmersFor } from "../words/snowball.ts";
import { EVERYDAY } from "./cues/everyday.ts";
import type { MatchTable } from "./look-up.ts";
import { type Postings, SHORTEST_STEM, tellingness } from "./match.ts";
import { spacedWords, unaccented } from "./term-reader.ts";
import { filesIn, STOP_WORDS, termsOf } from "./terms.ts";

/** A lesson or a curated entry. */
export interface Matchable<T> {
  /** What a match gives back. Plain JSON. */
  value: T;
  text: string;
  /** The files that it is about, besides those that its text names. */
  files?: readonly string[];
  /** Terms of what stands around it. */
  about?: readonly string[];
  /** The key of its session or file in `groups`. */
  group?: string;
  /** From 0 to 1, which it is unless given. It orders the matches, and has no say in whether there are any. */
  weight?: number;
}

export interface Group {
  /** What it is about, such as a session's title and requests. */
  text: string;
  /** A prompt with all the words of this name is about the whole group. */
  name?: string;
}

/** What a term counts where it only stands near the passage. */
const NEARBY = 0.4;
const TYPICAL_TERMS = 18;
/** A small memory cannot show which words are rare, so it is weighed as if it had this many more items. */
const UNSEEN_ITEMS = 100;
const UNSEEN_GROUPS = 5;

/** A prompt that only has one of these names in it is not yet about that topic. */
const BROAD_NAMES = `test notes project general misc overview setup build command config api development architecture
  structure docs documentation workflow reference patterns conventions errors issues tools data user examples`;

const everyday = new Set(termsOf(EVERYDAY));

function postings(documents: Map<string, number>[], unseen: number): Map<string, Postings> {
  const lists = new Map<string, [number, number][]>();
  for (const [index, weights] of documents.entries())
    for (const [term, weight] of weights) {
      const list = lists.get(term) ?? [];
      list.push([index, weight]);
      lists.set(term, list);
    }
  const total = documents.length + unseen;
  return new Map(
    [...lists].map(([term, list]) => {
      const spread = list.reduce((sum, [, weight]) => sum + Math.min(weight, 1), 0);
      // Scaled so that a term of one item counts about 1 at any size, and one threshold fits all.
      const rarity = Math.log(1 + total / Math.max(spread, 1)) / Math.log(1 + total);
      return [
        term,
        list.flatMap(([index, weight]) => [index, Math.round(100 * weight * rarity * tellingness(term, everyday))]),
      ];
    }),
  );
}

/** The terms of the words that are not English, by each stem that a stemmer for their script gives. */
async function termsByStem(texts: string[]): Promise<Map<string, Set<string>>> {
  const lists = texts.map(spacedWords);
  const english = new Set(lists.filter((words) => words.some((word) => SIGNS_OF_ENGLISH.has(word))).flat());
  const others = [...new Set(lists.flat())].filter((word) => !english.has(word) || /[^a-z]/.test(word));
  const byStem = new Map<string, Set<string>>();
  for (const [word, stemmers] of await stemmersFor(others)) {
    const [term] = termsOf(word);
    if (!term || everyday.has(term)) continue;
    for (const stem of stemmers.map((stemmer) => unaccented(stemmer(word)))) {
      if (stem.length >= SHORTEST_STEM) byStem.set(stem, (byStem.get(stem) ?? new Set<string>()).add(term));
    }
  }
  return byStem;
}

/** Give the items best first. `stamp` is for the caller to tell whether a saved table is still good. */
export async function buildMatchTable<T>(
  items: readonly Matchable<T>[],
  groups: ReadonlyMap<string, Group> = new Map(),
  stamp = "",
): Promise<MatchTable> {
  const known = new Map([...groups].map(([key, { text }], index) => [key, { index, terms: new Set(termsOf(text)) }]));
  const documents = items.map(({ text, about = [], group = "" }) => {
    const own = new Set(termsOf(text));
    const weight = 1 / (0.8 + (0.2 * own.size) / TYPICAL_TERMS);
    for (const term of [...own, ...about]) known.get(group)?.terms.add(term);
    return new Map([
      ...about.map((term) => [term, NEARBY] as const),
      ...[...own].map((term) => [term, weight] as const),
    ]);
  });
  const ofItems = postings(documents, UNSEEN_ITEMS);
  const ofGroups = postings(
    [...known.values()].map(({ terms }) => new Map([...terms].map((term) => [term, 1]))),
    UNSEEN_GROUPS,
  );
  const broad = new Set(termsOf(BROAD_NAMES));
  const names = [...groups.values()].flatMap(({ name = "" }, index) => {
    const terms = termsOf(name);
    return terms.length > 1 || terms.some((term) => !broad.has(term)) ? [[index, terms]] : [];
  });
  const byName = new Map<string, [string, number][]>();
  for (const [index, { text, files = [] }] of items.entries())
    for (const file of new Set([...files, ...filesIn(text)])) {
      const name = file.slice(file.lastIndexOf("/") + 1).replace(/\s/g, " ");
      byName.set(name, [...(byName.get(name) ?? []), [file, index]]);
    }
  const stems = await termsByStem([
    ...items.map(({ text }) => text),
    ...[...groups.values()].map(({ name = "" }) => name),
  ]);

  const rows = new Map<string, unknown>([
    ["stamp", stamp],
    ["names", names],
    ["stop words", STOP_WORDS],
    ["everyday", [...everyday]],
    ["groups", items.map(({ group = "" }) => known.get(group)?.index ?? -1)],
    ["weights", items.map(({ weight = 1 }) => Math.round(100 * weight))],
  ]);
  for (const [index, { value }] of items.entries()) rows.set(`item ${index}`, value);
  for (const [name, list] of byName) rows.set(`file ${name}`, list);
  for (const [stem, terms] of stems) rows.set(`stem ${stem}`, [...terms]);
  for (const term of [...ofItems.keys(), ...ofGroups.keys()])
    rows.set(`term ${term}`, [ofItems.get(term) ?? [], ofGroups.get(term) ?? []]);
  const keys = [...rows.keys()].sort();
  return Buffer.from(keys.map((key) => `${key}\t${JSON.stringify(rows.get(key))}\n`).join(""));
}
