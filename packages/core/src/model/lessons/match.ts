import { type MatchTable, tellingness } from "./match-table.ts";
import { termsOf } from "./terms.ts";

export interface Match {
  id: string;
  text: string;
  score: number;
}

export interface MatchOptions {
  /** Ids that the session has been told already. */
  skip?: ReadonlySet<string>;
  limit?: number;
}

/** A score of 1 is about one rare word in common. A long prompt shares more by chance, and needs more. */
const LEAST_SCORE = 2;
const LEAST_OWN_SCORE = 0.3;
const TOPIC_WEIGHT = 0.25;
/** Who asks wants to be told, where an order is seldom helped by a loose match. */
const QUESTION_DISCOUNT = 0.5;
const LONGEST_QUESTION = 200;
const LEAST_SHARE_OF_BEST = 0.4;
/** What is asked stands at the start or the end of a long prompt. */
const PROMPT_EDGE = 600;

function sumOver(table: Record<string, number[]>, terms: Iterable<string>): Map<number, number> {
  const sums = new Map<number, number>();
  for (const term of terms) {
    const list = Object.hasOwn(table, term) ? (table[term] ?? []) : [];
    for (let at = 0; at < list.length; at += 2) {
      const index = list[at] ?? 0;
      sums.set(index, (sums.get(index) ?? 0) + (list[at + 1] ?? 0) / 10);
    }
  }
  return sums;
}

/** The few items that bear on a prompt, best first. Mostly there are none. */
export function matchPrompt(table: MatchTable, prompt: string, { skip, limit = 8 }: MatchOptions = {}): Match[] {
  const read =
    prompt.length > 2 * PROMPT_EDGE ? `${prompt.slice(0, PROMPT_EDGE)} ${prompt.slice(-PROMPT_EDGE)}` : prompt;
  const terms = new Set(termsOf(read));
  const asked = [...terms].reduce((sum, term) => sum + tellingness(term), 0);
  const topics = sumOver(table.topics, terms);
  const matches: Match[] = [];
  for (const [index, own] of sumOver(table.terms, terms)) {
    const item = table.items[index];
    if (!item || own < LEAST_OWN_SCORE) continue;
    // A curated entry has no session, and is its own topic.
    matches.push({ id: item.id, text: item.text, score: own + TOPIC_WEIGHT * (topics.get(item.session) ?? own) });
  }
  matches.sort((a, b) => b.score - a.score);
  const best = matches[0]?.score ?? 0;
  const asks = prompt.length < LONGEST_QUESTION && /[?？]\s*$/.test(prompt);
  if (best < Math.max(LEAST_SCORE, Math.sqrt(asked)) * (asks ? QUESTION_DISCOUNT : 1)) return [];
  return matches.filter(({ id, score }) => score >= best * LEAST_SHARE_OF_BEST && !skip?.has(id)).slice(0, limit);
}

/** Names that many folders of a project have. */
const COMMON_NAME = /^(?:index|main|mod|lib|types|utils|__init__|page|route|layout)\./;

/** The items that name a file, in the table's order. `path` is relative to the project's root, with forward slashes. */
export function matchFile(table: MatchTable, path: string, { skip, limit = 3 }: MatchOptions = {}): Match[] {
  const names = (file: string): boolean =>
    file === path ||
    (file.startsWith("/")
      ? path.includes("/") && file.endsWith(`/${path}`)
      : path.endsWith(`/${file}`) && !COMMON_NAME.test(file));
  return table.items
    .filter(({ id, files }) => !skip?.has(id) && files.some(names))
    .slice(0, limit)
    .map(({ id, text }) => ({ id, text, score: 1 }));
}
