import { LANGUAGES } from "./cues/languages.ts";
import { type TermReader, termReader } from "./term-reader.ts";

export const STOP_WORDS: readonly string[] = LANGUAGES.flatMap(({ stopWords }) => stopWords.split(/\s+/));

/** The words that say what a text is about, stemmed and in order. An identifier also gives its parts, and CJK gives pairs. */
export const termsOf: TermReader = termReader(STOP_WORDS);

export function sharedCount(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let count = 0;
  for (const term of a) if (b.has(term)) count++;
  return count;
}

/** The terms that a text uses most. */
export function keyTerms(text: string, limit: number): string[] {
  const counts = new Map<string, number>();
  for (const term of termsOf(text)) if (!/^\d/.test(term)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, limit)
    .map(([term]) => term);
}

const EXTENSIONS =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|[ch](?:pp)?|cc|cs|php|exs?|erl|scala|dart|lua|zig|sh|sql|s?css|html?|vue|svelte|mdx?|json[cl]?|ya?ml|toml|ini|xml|txt|lock|tf|proto|gradle|env)$/;
const PRODUCT = /^(?:node|next|nuxt|vue|react|three|chart|express|nest|d3)\.js$/i;

/** The files that a text names, as it spells them. */
export function filesIn(text: string): string[] {
  const words = text.replace(/\w+:\/\/\S+/g, "").match(/[\w./-]+/g) ?? [];
  const names = words.map((word) => word.replace(/^\.\/|\.+$/g, ""));
  const isFile = (name: string): boolean =>
    /(?:^|\/)(?:\.\w+(?:rc|ignore)|\.env|(?:Docker|Make|Gem)file)$/.test(name) ||
    (EXTENSIONS.test(name) && /\w\.\w+$/.test(name) && !PRODUCT.test(name));
  return [...new Set(names.filter(isFile))];
}
