import { STOP_WORDS } from "../text/english.ts";
import type { Stem } from "../text/terms.ts";
import { isUnspaced, spellingOf, wordsOf } from "../text/words.ts";
import { datesIn } from "./dates.ts";
import type { Relatives } from "./relatives.ts";
import { hasTellingPairs, segmentsOf, shortened } from "./unspaced.ts";

/** Terms that follow one another. With `open`, the last may be only the beginning of a term. */
export interface Phrase {
  terms: string[];
  open?: boolean;
}

/** One thing that a query asks for. Any of its phrases is a match. */
export interface Concept {
  phrases: Phrase[];
  /** How many units have it. */
  units: number;
  /** Less than 1 for a guess at what was meant. */
  trust: number;
  required?: boolean;
}

/** What the index knows of words. */
export interface Lexicon {
  stem: Stem;
  /** How many units have one of the phrases. */
  count(phrases: Phrase[]): number;
  /** Known words that this one may be a misspelling of. */
  near(word: string): string[];
  /** Known words that begin with this one, shortest first. */
  completions(word: string): string[];
  /** Known words that end with this one. */
  endingIn(word: string): string[];
  /** Among the known words that are not English. */
  relatives(written: string): Relatives;
}

/** A longer query is a pasted log. Its rarest words say what it is about. */
const MAX_CONCEPTS = 24;
const GUESSED = 0.6;
/** In a query of so few words, one may be short for a longer one, as "postgres" and "auth" are. */
const MAX_KEYWORDS = 2;
const COMPLETED = 0.3;
/** A word that more units have than this has hits enough of its own. */
const COMPLETED_BELOW = 100;
/** A word's weight is shared out: the word itself earns all of it, another form less, and a compound half. */
const SHARES = { itself: 0.2, forms: 0.3, kin: 0.5 };

function wordsIn(text: string): { words: string[]; spellings: string[] } {
  const line = text.replace(/\s/g, " ");
  const found = wordsOf(line).filter(({ extra }) => !extra);
  return { words: found.map((word) => word.text), spellings: found.map((word) => spellingOf(word, line)) };
}

export class QueryReader {
  constructor(private readonly lexicon: Lexicon) {}

  /** What the query asks for, in its order. A concept that no unit has is kept, with a count of 0. */
  read(query: string, today: string): Concept[] {
    const pieces = [...query.matchAll(/["“„「]([^"“”„「」]*)["”“」]|[^\s"“”„「」,;，。、？！]+/g)].map(
      ([piece, quoted]) => ({
        text: quoted ?? piece,
        quoted: quoted !== undefined,
        ...wordsIn(quoted ?? piece),
      }),
    );
    const written = pieces.filter(({ words }) => words.length > 0);
    const telling = written.filter(({ words, quoted }) => quoted || !words.every((word) => STOP_WORDS.has(word)));
    const chosen = [...new Map((telling.length > 0 ? telling : written).map((piece) => [piece.text, piece])).values()];
    // In a question, quotes mark a name, which the answer need not repeat.
    const isQuestion = chosen.length > 1 && /[?？]\s*$/.test(query);

    const concepts = chosen.flatMap(({ text, words, spellings, quoted }): Concept[] => {
      const whole = this.exact(words, !quoted && text.endsWith("*"));
      if (quoted && !isQuestion) return [{ ...whole, required: true }];
      if (words.some(isUnspaced)) return this.sentence(text, whole);
      if (words.length === 1) return this.single(words[0] ?? "", spellings[0] ?? "", whole, chosen.length);
      // An apostrophe joins an article or an ending to the word that matters: "l'erreur", "Redis'te".
      const [first = "", second = ""] = words;
      if (words.length === 2 && /[a-z\u00c0-\u024f]['’][a-z\u00c0-\u024f]/i.test(text)) {
        const main = first.length >= second.length ? 0 : 1;
        const word = words[main] ?? "";
        return this.single(word, spellings[main] ?? "", this.exact([word]), chosen.length);
      }
      if (whole.units > 0) return [whole];
      // A name or a path that was asked for by itself is there or it is not. A piece of code has parts.
      const parts = words.filter((word) => !STOP_WORDS.has(word));
      const divisible = chosen.length > 1 || /\w[^\w./\\@-]+\w/.test(text);
      return divisible ? parts.map((word) => ({ ...this.exact([word]), trust: GUESSED })) : [this.respelled(words)];
    });
    const dates = datesIn(query, today).map((terms) => this.concept(terms.map((term) => ({ terms: [term] }))));
    const distinct = [...new Map([...concepts, ...dates].map((each) => [JSON.stringify(each.phrases), each])).values()];
    const rank = ({ required, units }: Concept): number => (required ? 0 : units || Number.MAX_SAFE_INTEGER);
    const kept = new Set(distinct.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_CONCEPTS));
    return distinct.filter((concept) => kept.has(concept));
  }

  private concept(phrases: Phrase[], trust = 1): Concept {
    return { phrases, trust, units: phrases.length > 0 ? this.lexicon.count(phrases) : 0 };
  }

  /** The words in a row, or run together. */
  private exact(words: string[], open = false): Concept {
    const { stem } = this.lexicon;
    const last = words.at(-1) ?? "";
    // One Chinese character is indexed as the first of a pair.
    const phrases: Phrase[] = [{ terms: words.map(stem), open: open || (isUnspaced(last) && [...last].length === 1) }];
    if (words.length > 1 && !words.some(isUnspaced)) phrases.push({ terms: [stem(words.join(""))] });
    return this.concept(phrases);
  }

  private anyOf(words: string[], trust: number): Concept {
    const terms = new Set(words.map(this.lexicon.stem));
    return this.concept(
      [...terms].map((term) => ({ terms: [term] })),
      trust,
    );
  }

  /** One word of a query that has `among` in all. */
  private single(word: string, spelling: string, itself: Concept, among: number): Concept[] {
    const { near, completions, endingIn, relatives } = this.lexicon;
    const isKeyword = among <= MAX_KEYWORDS;
    const guesses = itself.units === 0 ? near(word) : [];
    if (itself.units === 0 || (isKeyword && itself.units < COMPLETED_BELOW)) guesses.push(...completions(word));

    const { forms, kin } =
      among > MAX_CONCEPTS || itself.phrases[0]?.open ? { forms: [], kin: [] } : relatives(spelling);
    if (forms.length + kin.length > 0) return this.circles(word, itself, forms, [...kin, ...guesses]);
    if (itself.units === 0) return [this.anyOf(guesses.length === 0 && isKeyword ? endingIn(word) : guesses, GUESSED)];
    if (guesses.length === 0) return [itself];
    // The word is among its completions, so that what has it always comes first.
    const longer = this.anyOf([word, ...guesses], COMPLETED);
    return longer.units > itself.units ? [itself, longer] : [itself];
  }

  /** The word, then it with its forms, then those with its kin. A circle that is no wider adds its share to the last. */
  private circles(word: string, itself: Concept, forms: string[], kin: string[]): Concept[] {
    const circles = [{ ...itself, trust: SHARES.itself }];
    for (const next of [this.anyOf([word, ...forms], SHARES.forms), this.anyOf([word, ...forms, ...kin], SHARES.kin)]) {
      const last = circles.at(-1);
      if (last?.phrases.length === next.phrases.length) last.trust += next.trust;
      else circles.push(next);
    }
    return circles;
  }

  /** Text without spaces: as it stands if that is known, and word by word. */
  private sentence(text: string, whole: Concept): Concept[] {
    const guess = (part: string): Concept => {
      const { words } = wordsIn(part);
      const isCharacter = [...part].length === 1;
      // One character is in many words. It is a last resort.
      if (words.length === 0 || (isCharacter && whole.units > 0)) return this.concept([]);
      return { ...this.exact(words), trust: isCharacter ? COMPLETED : GUESSED };
    };
    const parts = segmentsOf(text).flatMap((segment): Concept[] => {
      const itself = guess(segment);
      const shorter = shortened(segment)
        .map(guess)
        .filter(({ units }) => units > itself.units);
      if (itself.units > 0 || !hasTellingPairs(segment)) return [itself, ...shorter.slice(-1)];
      const { words } = wordsIn(segment);
      const pairs = words.length > 1 ? words.map(guess).filter(({ units }) => units > 0) : [];
      return [itself, ...(pairs.length > 0 ? pairs : shorter.slice(-1))];
    });
    // Of two with the same phrases, the later is kept.
    return [...parts.filter(({ phrases }) => phrases.length > 0), ...(whole.units > 0 ? [whole] : [])];
  }

  /** A name such as `refreshTokn`, as the nearest known name, or with each unknown word replaced by its best guess. */
  private respelled(words: string[]): Concept {
    const [whole] = this.lexicon.near(words.join(""));
    if (whole) return { ...this.exact([whole]), trust: GUESSED };
    const known = (word: string): string =>
      this.exact([word]).units > 0 ? word : (this.lexicon.near(word)[0] ?? word);
    return { ...this.exact(words.map(known)), trust: GUESSED };
  }
}
