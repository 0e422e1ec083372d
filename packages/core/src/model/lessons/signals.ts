import { LANGUAGES } from "./cues/languages.ts";
import type { Cues, Language } from "./cues/table.ts";

export type Signal = keyof Cues;

/** `\b` knows only ASCII, and `\p{L}` is several times slower. */
const LETTER = "[\\wß-ÿа-яё]";

/**
 * V8 compiles a pattern to bytecode and then again to machine code, unless its first text is this long. For these
 * patterns the bytecode takes four times as long to make as the machine code.
 */
const LONG_TEXT = " ".repeat(1000);

function patternOf({ cues, spaced }: Language, signals: readonly Signal[]): string {
  const words = signals.map((signal) => cues[signal].replace(/\n\s*/g, "|")).join("|");
  if (!spaced) return words;
  // A cue that starts or ends with punctuation is not part of a word there.
  const edge = /[ß-ÿа-яё]/.test(words) ? `(?:(?<!${LETTER})|(?!${LETTER}))` : undefined;
  return edge ? `${edge}(?:${words})${edge}` : `\\b(?:${words})(?:\\b|(?!\\w))`;
}

/** The cues of the languages that one text is in. Each pattern is compiled when it is first needed. */
export class Signals {
  readonly verbLast: boolean;
  private readonly patterns = new Map<Signal | readonly Signal[], RegExp>();

  constructor(
    private readonly languages: Language[],
    /** Tells this set of languages from any other. */
    readonly key: number,
  ) {
    this.verbLast = languages.some(({ verbLast }) => verbLast);
  }

  /** Takes text from `plain`. A list of signals must be a constant: it is its pattern's key. */
  has(signal: Signal | readonly Signal[], text: string): boolean {
    return this.pattern(signal).test(text);
  }

  pattern(signal: Signal | readonly Signal[]): RegExp {
    let pattern = this.patterns.get(signal);
    if (!pattern) {
      const signals = typeof signal === "string" ? [signal] : signal;
      pattern = new RegExp(this.languages.map((language) => patternOf(language, signals)).join("|"));
      pattern.test(LONG_TEXT);
      this.patterns.set(signal, pattern);
    }
    return pattern;
  }
}

const compiled = new Map<number, Signals>();
/** Enough to tell a language, however long the text. */
const SAMPLE = 240;
const ANY_SIGN = new RegExp(
  LANGUAGES.slice(1)
    .map(({ sign }) => sign.source)
    .join("|"),
);

export function signalsFor(text: string): Signals {
  const sample = text.slice(0, SAMPLE).toLowerCase();
  // English, the first, is always among them.
  const key = ANY_SIGN.test(sample)
    ? LANGUAGES.reduce((bits, { sign }, index) => (sign.test(sample) ? bits | (1 << index) : bits), 1)
    : 1;
  const signals =
    compiled.get(key) ??
    new Signals(
      LANGUAGES.filter((_, index) => key & (1 << index)),
      key,
    );
  compiled.set(key, signals);
  return signals;
}

/** Code and quotations inside a sentence: what they say is not the speaker's. */
export const QUOTED =
  /`[^`\n]{1,200}`|"[^"\n]{1,400}"|“[^”\n]{1,400}”|「[^」\n]{1,400}」|«[^»\n]{1,400}»|„[^“\n]{1,400}“|\B['‘][^'‘’\n]{1,400}['’]\B/g;

/** A text as cues are matched against it: in lower case, and with what it quotes blanked. */
export function plain(text: string): string {
  const lower = text.toLowerCase();
  if (!/[`"“「«„'‘’]/.test(lower)) return lower;
  return lower
    .replace(QUOTED, (quoted) => (/^`git \w+`$/.test(quoted) ? quoted.slice(1, -1) : "_"))
    .replaceAll("’", "'");
}
