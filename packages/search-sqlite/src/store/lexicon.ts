import type { Stemmers } from "@cpr-memory/core/kit";
import type { PostingsReader } from "../postings/reader.ts";
import type { Lexicon } from "../query/concepts.ts";
import { type Lookup, relativesOf } from "../query/relatives.ts";
import { allowedEdits, nearest } from "../query/spelling.ts";
import { STOP_WORDS } from "../text/english.ts";
import type { Stem } from "../text/terms.ts";
import { fold, isUnspaced, wordsOf } from "../text/words.ts";
import type { Connection, Value } from "./connection.ts";

const MAX_GUESSES = 10;
const MAX_STEMMED = 50;
const MIN_ENDING = 6;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** An FTS5 expression for words that hold any of these. No word has a quote, so nothing typed is read as syntax. */
const holding = (parts: string[]): string => [...new Set(parts)].map((part) => `"${part}"`).join(" OR ") || '""';
const HOLDS = "word IN (SELECT word FROM word_parts(?1))";

/** `{` sorts after every letter of ASCII. */
const BEGINS = "word >= ?1 AND word < ?1 || '{'";

function wordsWhere(connection: Connection, where: string, ...values: Value[]): string[] {
  return connection.value<string>(`SELECT group_concat(word) FROM words WHERE ${where}`, ...values)?.split(",") ?? [];
}

function completions(connection: Connection, word: string): string[] {
  if (!/^[a-z]{4,}$/.test(word)) return [];
  return wordsWhere(connection, BEGINS, word)
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_GUESSES);
}

/** Only words with the same first letter are compared. A slip in that letter is looked up instead. */
function near(connection: Connection, word: string): string[] {
  const edits = allowedEdits(word);
  if (edits === 0) return [];
  const rest = word.slice(1);
  const swapped = `${word[1]}${word[0]}${word.slice(2)}`;
  const otherInitial = [rest, swapped, ...LETTERS.flatMap((letter) => [letter + rest, letter + word])];
  const candidates = [
    ...wordsWhere(connection, `${BEGINS} AND abs(length(word) - ?2) <= ?3`, word.slice(0, 1), word.length, edits),
    ...wordsWhere(connection, "word IN (SELECT value FROM json_each(?))", JSON.stringify(otherInitial)),
  ];
  return nearest(word, candidates).slice(0, MAX_GUESSES);
}

function endingIn(connection: Connection, word: string): string[] {
  if (word.length < MIN_ENDING) return [];
  return wordsWhere(connection, `${HOLDS} AND word GLOB '*' || ?2`, holding([word]), word).slice(0, MAX_GUESSES);
}

function otherWords(connection: Connection, { parts, openings, words }: Parameters<Lookup>[0]): string[] {
  const select = `SELECT group_concat(word || coalesce(' ' || spelling, ''), char(10)) FROM (
    SELECT word, spelling FROM words WHERE english < 0 AND ${HOLDS}
    UNION SELECT word, spelling FROM words WHERE english < 0 AND word IN (SELECT value FROM json_each(?3))
    UNION SELECT word, spelling FROM json_each(?2) CROSS JOIN words
    WHERE english < 0 AND word >= value AND word < value || char(0x10ffff))`;
  const lists = [openings, words].map((list) => JSON.stringify([...new Set(list)]));
  return connection.value<string>(select, holding(parts), ...lists)?.split("\n") ?? [];
}

/** The query's words that are not known as English, and that some word of another language is at all like. */
export function wordsToStem(connection: Connection, query: string): string[] {
  const words = wordsOf(query.replace(/\s/g, " ")).map(({ text }) => text);
  const some = (where: string, value: string): boolean =>
    connection.value(`SELECT 1 FROM words WHERE ${where} LIMIT 1`, value) !== undefined;
  const isWorthIt = (word: string): boolean =>
    !some("english > 0 AND word = ?", word) &&
    (word > "{" ||
      some(`english < 0 AND ${BEGINS}`, word.slice(0, 3)) ||
      some(`english < 0 AND ${HOLDS}`, holding([word.slice(0, 4)])));
  const asked = [...new Set(words)].filter((word) => !STOP_WORDS.has(word) && !isUnspaced(word));
  return asked.slice(0, MAX_STEMMED).filter(isWorthIt);
}

export function lexiconOf(connection: Connection, postings: PostingsReader, stem: Stem, stemmers: Stemmers): Lexicon {
  return {
    stem,
    count: (phrases) => postings.matches(phrases).places.length,
    near: (word) => near(connection, word),
    completions: (word) => completions(connection, word),
    endingIn: (word) => endingIn(connection, word),
    relatives: (written) =>
      relativesOf(written, (like) => otherWords(connection, like), stemmers.get(fold(written)) ?? []),
  };
}
