import { memo } from "../../base/memo.ts";

export type TermReader = (text: string) => string[];

const UNSPACED = /[ァ-ー一-鿿가-힣]/;
/** The letters and marks of the alphabets, from Latin to Sinhala, with Georgian and Vietnamese. */
const LETTERS =
  "A-Za-zÀ-ÖØ-öø-ɏ\\u0300-\\u0556\\u0561-\\u0587\\u05d0-\\u05ea\\u0620-\\u0669\\u066e-\\u06d3\\u0900-\\u0963\\u0966-\\u0dff\\u10a0-\\u10ff\\u1e00-\\u1fff";
/** Thai, Lao, Burmese and Khmer, which have letters but no spaces. */
const RUN_ON = /[\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3]+/;
/** Hiragana is left out: it spells endings and particles. */
const WORDS = new RegExp(`[ァ-ー]+|[一-鿿]+|[가-힣]+|[${LETTERS}\\d_]+|${RUN_ON.source}`, "g");
const SPACED_WORDS = new RegExp(`[${LETTERS}]{3,}`, "g");
const LONGEST_WORD = 40;
const LONGEST_RUN = 1000;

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

function pairsOf(run: string, stops: RegExp): string[] {
  const parts = run.replace(/(?<=..)[은는이가을를에의로]$/, "").split(stops);
  return parts.flatMap((part) => Array.from(part.slice(1), (_, index) => part.slice(index, index + 2)));
}

let segmenter: Intl.Segmenter | undefined;

function termsOfWord(word: string, stops: ReadonlySet<string>): string[] {
  if (RUN_ON.test(word)) {
    segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
    return Array.from(segmenter.segment(word.slice(0, LONGEST_RUN)), ({ segment }) => segment);
  }
  if (word.length > LONGEST_WORD) return [];
  const parts = /_|[a-z][A-Z]/.test(word) ? word.split(/_+|(?<=[a-z])(?=[A-Z])/) : [];
  return [word, ...parts]
    .map((part) => part.toLowerCase())
    .filter((part) => (part.length > 1 || /\d/.test(part)) && !stops.has(part))
    .map(stem);
}

/** The stop words are given, since a hook gets them from its table and cannot afford to load every language's cues. */
export function termReader(stopWords: readonly string[]): TermReader {
  const stops = new Set(stopWords);
  const knownWords = memo<string[]>(20_000);
  let unspacedStops: RegExp | undefined;
  const read = (word: string): string[] => {
    if (!UNSPACED.test(word)) return termsOfWord(word, stops);
    const longestFirst = (): string[] =>
      stopWords.filter((stop) => UNSPACED.test(stop)).sort((a, b) => b.length - a.length);
    unspacedStops ??= new RegExp(longestFirst().join("|"));
    return pairsOf(word, unspacedStops);
  };
  return (text) => {
    const terms: string[] = [];
    for (const word of text.match(WORDS) ?? []) for (const term of knownWords(word, read)) terms.push(term);
    return terms;
  };
}

/** The words that a stemmer could be given. */
export function spacedWords(text: string): string[] {
  return (text.toLowerCase().match(SPACED_WORDS) ?? []).filter((word) => word.length <= LONGEST_WORD);
}

/** Some stemmers drop accents, and some keep them. */
export function unaccented(word: string): string {
  return /^[a-z]*$/.test(word) ? word : word.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}
