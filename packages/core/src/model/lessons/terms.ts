import { LANGUAGES } from "./cues/languages.ts";
import { memo } from "./memo.ts";

const STOP_WORDS = new Set(LANGUAGES.flatMap(({ stopWords }) => stopWords.split(/\s+/)));
const UNSPACED = /[ァ-ー一-鿿가-힣]/;
/** Hiragana is left out: it spells endings and particles. */
const WORDS = /[ァ-ー]+|[一-鿿]+|[가-힣]+|[A-Za-z\dÀ-ÖØ-öø-ɏͰ-ӿ_]+/g;
const UNSPACED_STOPS = new RegExp(
  [...STOP_WORDS]
    .filter((word) => UNSPACED.test(word))
    .sort((a, b) => b.length - a.length)
    .join("|"),
);
const LONGEST_WORD = 40;

/** Just enough for "caches", "cached" and "caching" to meet. */
function stem(word: string): string {
  if (word.length < 4) return word;
  if (word.charCodeAt(0) > 0x3ff) return word.replace(/(?<=.{3})(?:ами|ями|ого|ить|ать|[аеиоуыюя][вехийюям]?|ь)$/, "");
  return word
    .replace(/(?<=..)ie[sd]$/, "y")
    .replace(/(?<=..[^su])s$/, "")
    .replace(/(?<=.{3})(?:ing|ed)$|(?<=.{4})(?:ly|ment|ion)$/, "")
    .replace(/(?<=.{3})e$/, "")
    .replace(/(?<=..)([^\d])\1$/, "$1");
}

function pairsOf(run: string): string[] {
  const parts = run.replace(/(?<=..)[은는이가을를에의로]$/, "").split(UNSPACED_STOPS);
  return parts.flatMap((part) => Array.from(part.slice(1), (_, index) => part.slice(index, index + 2)));
}

function termsOfWord(word: string): string[] {
  if (UNSPACED.test(word)) return pairsOf(word);
  if (word.length > LONGEST_WORD) return [];
  const parts = /_|[a-z][A-Z]/.test(word) ? word.split(/_+|(?<=[a-z])(?=[A-Z])/) : [];
  return [word, ...parts]
    .map((part) => part.toLowerCase())
    .filter((part) => (part.length > 1 || /\d/.test(part)) && !STOP_WORDS.has(part))
    .map(stem);
}

const knownWords = memo<string[]>(20_000);

/** The words that say what a text is about, stemmed and in order. An identifier also gives its parts, and CJK gives pairs. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of text.match(WORDS) ?? []) for (const term of knownWords(word, termsOfWord)) terms.push(term);
  return terms;
}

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
