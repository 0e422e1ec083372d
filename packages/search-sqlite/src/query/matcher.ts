import type { Concept, Phrase } from "./concepts.ts";

export interface Match {
  start: number;
  end: number;
  concept: number;
}

interface Sought {
  phrase: Phrase;
  concept: number;
  first: string;
  isPrefix: boolean;
}

function endsTerm(text: string, index: number): boolean {
  return !(text.charCodeAt(index) > 32);
}

/** Where the phrase ends, if it starts at `start`. It may run over a line's end. */
function phraseEnd(text: string, start: number, { terms, open }: Phrase): number | undefined {
  let position = start;
  for (let index = 0; index < terms.length; index++) {
    const term = terms[index] as string;
    while (text.charCodeAt(position) <= 32) position++;
    if (!text.startsWith(term, position)) return undefined;
    position += term.length;
    if (!endsTerm(text, position) && !(open && index === terms.length - 1)) return undefined;
  }
  return position;
}

/** Finds a query's phrases by their first terms, in one pass. With its other forms a word has dozens, too many to look for one by one. */
export class Matcher {
  /** How each term begins: two characters, or one if it is alone. */
  private readonly initials: ReadonlySet<string>;
  private readonly all: Sought[];
  private readonly byTerm = new Map<string, Sought[]>();
  private readonly firsts: RegExp;

  constructor(concepts: Concept[]) {
    const all = concepts.flatMap(({ phrases }, concept) =>
      phrases.map((phrase): Sought => {
        const { terms, open = false } = phrase;
        return { phrase, concept, first: terms[0] ?? "", isPrefix: open && terms.length === 1 };
      }),
    );
    this.all = all;
    this.initials = new Set(all.flatMap(({ phrase }) => phrase.terms.map((term) => term.slice(0, 2))));
    // No term holds a character that a pattern reads as syntax.
    const firsts = new Set(all.map(({ first }) => first).sort());
    this.firsts = new RegExp(`(?:${[...firsts].join("|")})[^ \\n]*`, "g");
  }

  /** False if no form of the word is in any phrase. */
  mayHave(word: string): boolean {
    return this.initials.has(word.slice(0, 2)) || this.initials.has(word.slice(0, 1));
  }

  /** The phrases that may start at this term. */
  startingAt(term: string): Sought[] {
    let found = this.byTerm.get(term);
    if (found) return found;
    found = this.all.filter(({ first, isPrefix }) => (isPrefix ? term.startsWith(first) : term === first));
    this.byTerm.set(term, found);
    return found;
  }

  /** In a text of terms, in order. */
  matchesIn(text: string): Match[] {
    const matches: Match[] = [];
    for (let found = this.firsts.exec(text); found; found = this.firsts.exec(text)) {
      const start = found.index;
      if (start > 0 && !endsTerm(text, start - 1)) continue;
      const sought = this.startingAt(found[0]);
      for (let index = 0; index < sought.length; index++) {
        const { phrase, concept, first } = sought[index] as Sought;
        const end = phrase.terms.length === 1 ? start + first.length : phraseEnd(text, start, phrase);
        if (end) matches.push({ start, end, concept });
      }
    }
    return matches;
  }
}
