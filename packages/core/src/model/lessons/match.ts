import { SIGNS_OF_ENGLISH } from "../words/signs-of-english.ts";
import { itemsAt, type MatchTable, valueIn } from "./look-up.ts";
import { spacedWords, type TermReader, termReader, unaccented } from "./term-reader.ts";

/** An index, its weight in hundredths, the next index, and so on. */
export type Postings = number[];

export const SHORTEST_STEM = 3;

/** A score of 1 is about one rare word in common. A long prompt shares more by chance, and needs more. */
const LEAST_SCORE = 2;
/** A question often has the words of the session, and none of the lesson that answers it. */
const GROUP_WEIGHT = 0.25;
/** Who asks wants to be told, where an order is seldom helped by a loose match. */
const QUESTION_DISCOUNT = 0.35;
/** "Does this fix it?" asks about what the session has before it, which memory seldom knows better. */
const FOLLOW_UP_DISCOUNT = 0.6;
const POINTS_AT_SOMETHING = /\b(?:this(?! (?:project|repo|codebase))|these|those)\b/i;
const LONGEST_QUESTION = 200;
const LEAST_SHARE_OF_BEST = 0.3;
/** What is asked stands at the start or the end of a long prompt. */
const PROMPT_EDGE = 600;

/** How much a term tells before any memory is seen, from 0 to 1. */
export function tellingness(term: string, everyday: ReadonlySet<string>): number {
  if (everyday.has(term) || /^\d+$/.test(term)) return 0.25;
  // A CJK word of three characters gives two pairs, and one more with each neighbour.
  if (term.charCodeAt(0) > 0x3000) return 0.7;
  // Short words are the frequent ones.
  return Math.min(1, 0.4 + term.length / 10);
}

/** For each term of a text, itself and the table's other forms of that word. */
async function formsIn(table: MatchTable, text: string, everyday: ReadonlySet<string>): Promise<Set<string>[]> {
  const termsOf: TermReader = termReader(valueIn<string[]>(table, "stop words") ?? []);
  const forms = new Map(termsOf(text).map((term) => [term, new Set([term])]));
  // Stemmers are slow to load, so they wait for a word that the table lacks but that opens with one of its stems.
  const mayBeInflected = (word: string): boolean => {
    const [[term], plain] = [termsOf(word), unaccented(word)];
    if (!term || everyday.has(term) || (/^[a-z]+$/.test(word) && valueIn(table, `term ${term}`))) return false;
    for (let length = SHORTEST_STEM; length <= plain.length; length++)
      if (valueIn(table, `stem ${plain.slice(0, length)}`)) return true;
    return false;
  };
  const all = [...new Set(spacedWords(text))];
  const isEnglish = all.some((word) => SIGNS_OF_ENGLISH.has(word));
  const words = all.filter((word) => (!isEnglish || /[^a-z]/.test(word)) && mayBeInflected(word));
  if (words.length === 0) return [...forms.values()];
  const { stemmersFor } = await import("../words/snowball.ts");
  for (const [word, stemmers] of await stemmersFor(words))
    for (const stem of new Set(stemmers.map((stemmer) => unaccented(stemmer(word)))))
      for (const term of valueIn<string[]>(table, `stem ${stem}`) ?? []) forms.get(termsOf(word)[0] ?? "")?.add(term);
  return [...forms.values()];
}

/** Adds one word's weight to each index that has it, once however many of its forms that has. */
function add(sums: Map<number, number>, lists: Postings[]): void {
  const best = new Map<number, number>();
  for (const list of lists)
    for (let at = 0; at < list.length; at += 2) {
      const index = list[at] ?? 0;
      best.set(index, Math.max(best.get(index) ?? 0, list[at + 1] ?? 0));
    }
  for (const [index, weight] of best) sums.set(index, (sums.get(index) ?? 0) + weight / 100);
}

function discountFor(prompt: string): number {
  if (prompt.length >= LONGEST_QUESTION || !/[?？؟]\s*$/.test(prompt)) return 1;
  return POINTS_AT_SOMETHING.test(prompt) ? FOLLOW_UP_DISCOUNT : QUESTION_DISCOUNT;
}

/** The few items that bear on a prompt, best first. Mostly there are none. */
export async function matchPrompt<T>(table: MatchTable, prompt: string): Promise<T[]> {
  const read =
    prompt.length > 2 * PROMPT_EDGE ? `${prompt.slice(0, PROMPT_EDGE)} ${prompt.slice(-PROMPT_EDGE)}` : prompt;
  const everyday = new Set(valueIn<string[]>(table, "everyday"));
  const words = await formsIn(table, read, everyday);
  const [ofItems, ofGroups] = [new Map<number, number>(), new Map<number, number>()];
  let asked = 0;
  for (const [term = "", ...others] of words) {
    const lists = [term, ...others].map((form) => valueIn<[Postings, Postings]>(table, `term ${form}`));
    add(
      ofItems,
      lists.map((list) => list?.[0] ?? []),
    );
    add(
      ofGroups,
      lists.map((list) => list?.[1] ?? []),
    );
    asked += tellingness(term, everyday);
  }
  const needed = Math.max(LEAST_SCORE, Math.sqrt(asked)) * discountFor(prompt);
  const named = (valueIn<[number, string[]][]>(table, "names") ?? [])
    .filter(([, name]) => name.every((term) => words.some((forms) => forms.has(term))))
    .map(([group]) => group);

  const matches = (valueIn<number[]>(table, "groups") ?? []).flatMap((group, index) => {
    const own = ofItems.get(index) ?? 0;
    if (named.includes(group)) return { index, score: needed + own };
    // An entry with no group is its own.
    return { index, score: own + GROUP_WEIGHT * (ofGroups.get(group) ?? own) };
  });
  if (!matches.some(({ score }) => score >= needed)) return [];
  const weights = valueIn<number[]>(table, "weights") ?? [];
  for (const match of matches) match.score *= weights[match.index] ?? 100;
  matches.sort((a, b) => b.score - a.score);
  const best = matches[0]?.score ?? 0;
  return itemsAt(
    table,
    matches.filter(({ score }) => score >= best * LEAST_SHARE_OF_BEST).map(({ index }) => index),
  );
}
