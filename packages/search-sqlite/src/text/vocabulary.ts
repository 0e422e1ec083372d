import { SIGNS_OF_ENGLISH } from "@cpr-memory/core/kit";
import { STOP_WORDS } from "./english.ts";
import { isUnspaced, spellingOf, type Word } from "./words.ts";

/**
 * The words of some texts, among which a query's are looked for in other spellings and forms. English ones are told
 * apart so that they are spared the looser matching of other languages, by which "port" would find "transport".
 */
export class Vocabulary {
  /** How much more often each word was in an English line than in another. */
  private readonly english = new Map<string, { count: number }>();
  /** For the words that lose an accent when they are indexed. */
  private readonly spellings = new Map<string, string>();

  add(words: Word[], line: string): void {
    const vote = words.some(({ text }) => SIGNS_OF_ENGLISH.has(text)) ? 1 : -1;
    const isAscii = !/[^\t -~]/.test(line);
    for (const word of words) {
      const { text } = word;
      if (!isAscii && isUnspaced(text)) continue;
      let votes = this.english.get(text);
      if (!votes) {
        votes = { count: 0 };
        this.english.set(text, votes);
      }
      // The parts of a name such as `refreshToken` are indexed already.
      if (word.extra) continue;
      const written = isAscii ? "" : line.slice(word.start, word.end);
      const isForeign = !isAscii && /[^ -~]/.test(written);
      votes.count += isForeign ? -1 : vote;
      if (isForeign && written.toLowerCase() !== text) this.spellings.set(text, spellingOf(word, line));
    }
  }

  /** Two JSON objects, by word. */
  lists(): { english: string; spellings: string } {
    // No word holds a character that JSON escapes, and an object of so many keys is slow to build.
    const counts = [...this.english]
      .filter(([word]) => /^\D{3,}$/.test(word) && !STOP_WORDS.has(word))
      .map(([word, { count }]) => `"${word}":${count}`);
    return { english: `{${counts.join()}}`, spellings: JSON.stringify(Object.fromEntries(this.spellings)) };
  }
}
