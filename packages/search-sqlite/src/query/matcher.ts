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
  /** For a phrase of several terms. */
  pattern: RegExp | undefined;
}

/** The whole phrase, which may run over a line's end, where the pattern is told to look. */
function patternOf({ terms, open }: Phrase): RegExp {
  return new RegExp(`${terms.join("[ \\n]+")}${open ? "" : "(?![^ \\n])"}`, "y");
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
        const pattern = terms.length > 1 ? patternOf(phrase) : undefined;
        return { phrase, concept, first: terms[0] ?? "", isPrefix: open && !pattern, pattern };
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
      if (start > 0 && text.charCodeAt(start - 1) > 32) continue;
      const sought = this.byTerm.get(found[0]) ?? this.startingAt(found[0]);
      for (let index = 0; index < sought.length; index++) {
        const { concept, first, pattern } = sought[index] as Sought;
        if (pattern) pattern.lastIndex = start;
        if (!pattern || pattern.test(text))
          matches.push({ start, end: pattern?.lastIndex ?? start + first.length, concept });
      }
    }
    return matches;
  }
}
