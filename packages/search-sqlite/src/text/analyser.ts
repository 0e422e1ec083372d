import { SIGNS_OF_ENGLISH } from "@cpr-memory/core/kit";
import { Bytes, withRoom } from "./arrays.ts";
import { STOP_WORDS } from "./english.ts";
import { LINE_END, Numbering } from "./numbering.ts";
import type { Stem } from "./terms.ts";
import { isUnspaced, spellingOf, wordsOf } from "./words.ts";

/** What is kept of a run: where its terms and its extra terms start and end, whether it shows English, and counts. */
const [TERMS, EXTRAS, END, IS_SIGN, TIMES, TIMES_IN_ENGLISH, RUN] = [0, 1, 2, 3, 4, 5, 6];
const NEWLINE = Uint8Array.of(10);

/** The parts of a name such as `refreshToken` have the say on its language, and not the whole. */
type Says = "as its line" | "not English" | "nothing";

/**
 * Turns texts into terms, and keeps their words, among which a query's are looked for in other spellings and forms.
 * English ones are told apart so that they are spared the looser matching of other languages, by which "port" would
 * find "transport". Most runs between two spaces come many times, and are read once.
 */
export class Analyser {
  private readonly numbering = new Numbering();
  private runs = new Int32Array(256 * RUN);
  private runsRead = 0;
  /** Those of every run, each with a space after it. */
  private readonly terms = new Bytes();
  private readonly output = new Bytes();
  private readonly words: { text: string; run: number; says: Says }[] = [];
  /** For the words that lose an accent when they are indexed. */
  private readonly spellings = new Map<string, string>();

  constructor(private readonly stem: Stem) {}

  /** A text as it is indexed and ranked: a line of terms for each of its lines, with one space between terms. */
  termsOf(text: string): string {
    const numbers = this.numbering.numbersIn(text);
    while (this.runsRead < this.numbering.texts.length) this.read(this.runsRead++);
    this.output.size = 0;
    for (let from = 0; from < numbers.length; ) {
      const to = numbers.indexOf(LINE_END, from);
      this.writeLine(numbers, from, to);
      from = to + 1;
    }
    return this.output.text(0, this.output.size - 1);
  }

  /** How many runs it remembers. */
  get size(): number {
    return this.runsRead;
  }

  /** Two JSON objects of the words since the last call: how much more often it was in an English line than in another, and its spelling. */
  vocabulary(): { english: string; spellings: string } {
    const english = new Map<string, number>();
    for (const { text, run, says } of this.words) {
      if (this.runs[run * RUN + TIMES] === 0) continue;
      const times = says === "nothing" ? 0 : (this.runs[run * RUN + TIMES] as number);
      const inEnglish = says === "as its line" ? (this.runs[run * RUN + TIMES_IN_ENGLISH] as number) : 0;
      english.set(text, (english.get(text) ?? 0) + 2 * inEnglish - times);
    }
    for (let at = 0; at < this.runsRead * RUN; at += RUN) this.runs.fill(0, at + TIMES, at + RUN);
    const spellings = JSON.stringify(Object.fromEntries(this.spellings));
    this.spellings.clear();
    // No word holds a character that JSON escapes, and an object of so many keys is slow to build.
    const counts = [...english].map(([word, count]) => `"${word}":${count}`);
    return { english: `{${counts.join()}}`, spellings };
  }

  private writeLine(numbers: Int32Array, from: number, to: number): void {
    const { runs, output } = this;
    const terms = this.terms.array;
    const start = output.size;
    let isEnglish = 0;
    for (let index = from; index < to; index++) {
      const at = (numbers[index] as number) * RUN;
      output.copy(terms, runs[at + TERMS] as number, runs[at + EXTRAS] as number);
      isEnglish |= runs[at + IS_SIGN] as number;
    }
    for (let index = from; index < to; index++) {
      const at = (numbers[index] as number) * RUN;
      if (runs[at + EXTRAS] !== runs[at + END])
        output.copy(terms, runs[at + EXTRAS] as number, runs[at + END] as number);
      (runs[at + TIMES] as number)++;
      (runs[at + TIMES_IN_ENGLISH] as number) += isEnglish;
    }
    if (output.size > start) output.size--;
    output.copy(NEWLINE, 0, 1);
  }

  private read(run: number): void {
    const written = this.numbering.texts[run] ?? "";
    const at = run * RUN;
    this.runs = withRoom(this.runs, at + RUN);
    let [terms, extras] = ["", ""];
    for (const word of wordsOf(written)) {
      const { text, extra } = word;
      const term = `${this.stem(text)} `;
      if (extra) extras += term;
      else terms += term;
      if (SIGNS_OF_ENGLISH.has(text)) this.runs[at + IS_SIGN] = 1;
      if (isUnspaced(text) || !/^\D{3,}$/.test(text) || STOP_WORDS.has(text)) continue;
      const letters = written.slice(word.start, word.end);
      const isForeign = !extra && /[^ -~]/.test(letters);
      this.words.push({ text, run, says: extra ? "nothing" : isForeign ? "not English" : "as its line" });
      if (isForeign && letters.toLowerCase() !== text) this.spellings.set(text, spellingOf(word, written));
    }
    this.runs[at + TERMS] = this.terms.size;
    this.terms.write(terms);
    this.runs[at + EXTRAS] = this.terms.size;
    if (extras) this.terms.write(extras);
    this.runs[at + END] = this.terms.size;
  }
}
