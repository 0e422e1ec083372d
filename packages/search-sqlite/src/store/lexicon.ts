import type { Stemmers } from "@cpr-memory/core/kit";
import type { Lexicon, Phrase } from "../query/concepts.ts";
import { relativesOf } from "../query/relatives.ts";
import { allowedEdits, nearest } from "../query/spelling.ts";
import { STOP_WORDS } from "../text/english.ts";
import type { Stem } from "../text/terms.ts";
import { fold, isUnspaced, wordsOf } from "../text/words.ts";
import type { Connection, Value } from "./connection.ts";

const MAX_GUESSES = 10;
const MAX_STEMMED = 50;
const MIN_ENDING = 6;
const OTHER_WORDS =
  "SELECT group_concat(word || coalesce(' ' || spelling, '') || char(10), '') FROM words WHERE english < 0";
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** An FTS5 expression for any of the phrases. Terms hold no quotes, so nothing that was typed is read as syntax. */
export function anyOf(phrases: Phrase[]): string {
  return `(${phrases.map(({ terms, open }) => `"${terms.join(" ")}"${open ? "*" : ""}`).join(" OR ")})`;
}

/** `{` sorts after every letter. */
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

/** The query's words that are not known as English, and that some word of another language is at all like. */
export function wordsToStem(connection: Connection, query: string): string[] {
  const words = wordsOf(query.replace(/\s/g, " ")).map(({ text }) => text);
  const select = `SELECT value FROM json_each(?)
    WHERE NOT EXISTS (SELECT 1 FROM words WHERE word = value AND english > 0) AND (value > '{' OR EXISTS (
      SELECT 1 FROM words WHERE english < 0 AND (substr(word, 1, 3) = substr(value, 1, 3) OR instr(word, substr(value, 1, 4)))
    ))`;
  const asked = [...new Set(words)].filter((word) => !STOP_WORDS.has(word) && !isUnspaced(word));
  return connection.rows<[string]>(select, JSON.stringify(asked.slice(0, MAX_STEMMED))).flat();
}

export function lexiconOf(connection: Connection, stem: Stem, stemmers: Stemmers): Lexicon {
  let others: string | undefined;
  return {
    stem,
    count: (phrases) =>
      connection.value<number>("SELECT count(*) FROM postings WHERE postings MATCH ?", anyOf(phrases)) ?? 0,
    near: (word) => near(connection, word),
    completions: (word) => completions(connection, word),
    endingIn: (word) =>
      word.length < MIN_ENDING ? [] : wordsWhere(connection, "word GLOB '*' || ?", word).slice(0, MAX_GUESSES),
    relatives: (written) => {
      others ??= connection.value<string>(OTHER_WORDS) ?? "";
      return relativesOf(written, others, stemmers.get(fold(written)) ?? []);
    },
  };
}
