/** Takes a word in lower case, with its accents. */
export type Stemmer = (spelling: string) => string;

/** The stemmers to try on each word, by the word as it is indexed. */
export type Stemmers = ReadonlyMap<string, Stemmer[]>;

const of = async (...modules: Promise<{ stemmer: Stemmer }>[]): Promise<Stemmer[]> =>
  (await Promise.all(modules)).map(({ stemmer }) => stemmer);

const BY_SCRIPT: [letters: RegExp, load: () => Promise<Stemmer[]>][] = [
  [/^[a-z]/, async () => Object.values(await import("./latin-stemmers.ts"))],
  [/^[\u0370-\u03ff]/, () => of(import("@orama/stemmers/greek"))],
  // The Bulgarian stemmer is left out, because it throws on some words.
  [/^[\u0400-\u04ff]/, () => of(import("@orama/stemmers/russian"), import("@orama/stemmers/ukrainian"))],
  [/^[\u0530-\u058f]/, () => of(import("@orama/stemmers/armenian"))],
  [/^[\u0600-\u06ff]/, () => of(import("@orama/stemmers/arabic"))],
  [/^[\u0900-\u097f]/, () => of(import("@orama/stemmers/indian"), import("@orama/stemmers/nepali"))],
  [/^[\u0b80-\u0bff]/, () => of(import("@orama/stemmers/tamil"))],
];

/**
 * The stemmers of every language that is written in a word's letters, since a note is too short to tell its language
 * by. Loading those for Latin letters takes as long as a search, so each waits for a word that needs it.
 */
export async function stemmersFor(words: string[]): Promise<Stemmers> {
  const stemmers = new Map<string, Stemmer[]>();
  for (const word of words) {
    const load = BY_SCRIPT.find(([letters]) => letters.test(word))?.[1];
    if (load) stemmers.set(word, await load());
  }
  return stemmers;
}
