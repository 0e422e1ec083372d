import type { Stemmer } from "@cpr-memory/core/kit";
import { fold } from "../text/words.ts";

/** Known words that may mean what a word of the query does, nearest first. */
export interface Relatives {
  /** A stemmer gives them its stem. */
  forms: string[];
  /** They hold most of it, or it most of them: compounds, words with a prefix, and forms that no stemmer knows. */
  kin: string[];
}

const MAX_RELATIVES = 40;
const MIN_STEM = 3;
/** Fewer letters are in too many words by chance. Arabic and Hebrew write no short vowels, so three say as much. */
const MIN_PART = 4;
const MIN_CUT_PART = 6;
const MAX_ENDING = 3;
const ACCENTED = /[\u00c0-\u024f]/;
const CYRILLIC = /^[\u0400-\u04ff]/;
const ABJAD = /^[\u05d0-\u06ff]/;
/** It has no stemmer, and joins words on at both ends. */
const HEBREW = /^[\u05d0-\u05ea]/;
/** The share of a word that is taken to carry its meaning. */
const MOST = 0.7;

function stretches(word: string, length: number): string[] {
  return Array.from({ length: word.length - length + 1 }, (_, start) => word.slice(start, start + length));
}

/** What of a word another must hold to be related, whatever the language. */
function cores(word: string, shortest: number): string[] {
  const all = stretches(word, Math.max(Math.ceil(word.length * MOST), shortest));
  return HEBREW.test(word) ? all : all.slice(0, 1);
}

/** A short part counts where a compound could have it: "zeit" in "laufzeit", but not "port" in "export". */
function holds(word: string, part: string): boolean {
  const at = word.lastIndexOf(part);
  return at >= 0 && (part.length > MIN_PART || ABJAD.test(part) || at === 0 || at >= MIN_PART);
}

/** Whether a compound or a longer form is built on `other`, which may have another ending when it stands alone. */
function isPartOf(word: string, other: string): boolean {
  if (ABJAD.test(other)) return cores(other, MIN_STEM).some((core) => word.includes(core));
  return other.length >= MIN_PART && [other, ...cores(other, MIN_CUT_PART)].some((part) => holds(word, part));
}

/** What every form keeps of a stem. The stemmers for Cyrillic only cut, and others may change the last letter. */
const openingOf = (stem: string): string =>
  CYRILLIC.test(stem) ? stem : stem.slice(0, Math.max(stem.length - 1, MIN_STEM));
const withoutEnding = (word: string): string => word.slice(0, Math.max(word.length - MAX_ENDING, MIN_PART));

/** Looser than English bears, where "status" would find "static". */
function differInEnding(word: string, other: string): boolean {
  const opening = withoutEnding(word);
  return opening.length >= MIN_PART && other.startsWith(opening) && other.length <= opening.length + MAX_ENDING;
}

/**
 * The known words that hold one of `parts`, begin with one of `openings`, or are among `words`.
 * Each is given as it is indexed, then after a space in its spelling if that differs.
 */
export type Lookup = (like: { parts: string[]; openings: string[]; words: string[] }) => string[];

/** What narrows the known words down to those that can pass the tests above. */
function likeness(word: string, parts: string[], stems: string[]): Parameters<Lookup>[0] {
  const openings = stems.map(openingOf);
  if (HEBREW.test(word)) return { parts: [...parts, ...stretches(word, MIN_STEM)], openings, words: [] };
  if (ABJAD.test(word)) return { parts, openings: [...openings, ...stretches(word, MIN_STEM)], words: [] };
  return {
    parts: parts.filter((part) => part.length >= MIN_PART),
    openings: [...openings, ...stretches(word, MIN_CUT_PART), ...(word < "{" ? [withoutEnding(word)] : [])],
    words: [...stretches(word, MIN_PART), ...stretches(word, MIN_PART + 1)],
  };
}

export function relativesOf(written: string, lookup: Lookup, stemmers: Stemmer[]): Relatives {
  const word = fold(written);
  if (word.length < MIN_STEM || /\d/.test(word)) return { forms: [], kin: [] };
  const shortest = ABJAD.test(word) ? MIN_STEM : MIN_PART;
  const stems = stemmers
    .map((stemmer) => ({ stemmer, stem: fold(stemmer(written)) }))
    .map((each) => ({ ...each, opening: openingOf(each.stem) }))
    .filter(({ stem }) => stem.length >= MIN_STEM);
  const parts = [...new Set([...cores(word, shortest), ...stems.map(({ stem }) => stem)])];
  const found: Relatives = { forms: [], kin: [] };
  if (parts.length === 0) return found;
  for (const line of lookup(
    likeness(
      word,
      parts,
      stems.map(({ stem }) => stem),
    ),
  )) {
    const [other = "", spelling = other] = line.split(" ");
    const isForm = ({ stemmer, stem, opening }: (typeof stems)[number]): boolean =>
      other.includes(opening) && fold(stemmer(spelling)) === stem;
    if (other === word) continue;
    if (stems.some(isForm)) found.forms.push(other);
    else if (
      parts.some((part) => part.length >= shortest && holds(other, part)) ||
      isPartOf(word, other) ||
      (ACCENTED.test(written + spelling) && differInEnding(word, other))
    ) {
      found.kin.push(other);
    }
  }
  const nearest = (words: string[]): string[] =>
    words.sort((a, b) => Math.abs(a.length - word.length) - Math.abs(b.length - word.length)).slice(0, MAX_RELATIVES);
  return { forms: nearest(found.forms), kin: nearest(found.kin) };
}
