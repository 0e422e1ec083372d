import { matchesOf } from "./finding.ts";
import { isPlaceholder, REDACTED } from "./placeholders.ts";
import { isGenerated } from "./randomness.ts";
import { IDENTIFIER, type Value } from "./values.ts";

const REACH = 120;
const WORD = /(?<![^\s"'`({=:,])[A-Za-z\d!@#$%^&*]{8,}(?=[\s"'`)},;]|\.(?!\S)|$)/g;

/** What the word has to look like: the less its neighbour says, the more it must show. */
const EVIDENCE = {
  login: (word: string): boolean => /\w[!#$%^&*]/.test(word),
  password: (word: string): boolean => /\w[!#$%^&*]/.test(word) || (word.length >= 12 && isGenerated(word)),
  token: (word: string): boolean => word.length >= 20 && isGenerated(word),
};

/** In a syntax that no rule knows: a word further along the line that could hardly be anything but a secret. */
export function secretNear(text: string, from: number, near: keyof typeof EVIDENCE): Value | undefined {
  const [line = ""] = text.slice(from, from + 2 * REACH).split("\n", 1);
  for (const { 0: word, index } of matchesOf(WORD, line)) {
    if (index > REACH) break;
    if (!/\d/.test(word) || !/[a-z]/.test(word) || !/[A-Z]/.test(word) || !EVIDENCE[near](word)) continue;
    const between = line.slice(0, index);
    if (between.includes(REDACTED) || IDENTIFIER.test(between) || index + word.length === 2 * REACH) break;
    if (!isPlaceholder(word)) return { start: from + index, text: word, quoted: false };
  }
  return undefined;
}
