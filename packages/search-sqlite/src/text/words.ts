/** A word as the index knows it, before stemming, and where it is in its line. */
export interface Word {
  text: string;
  start: number;
  end: number;
  /** Another reading of the same letters: `refreshtoken` beside `refresh` and `token`. It is no part of a phrase. */
  extra?: boolean;
}

/** Longer runs are encoded data. Their beginning is enough to find them. */
const MAX_WORD = 64;

const ASCII_RUN = /[A-Za-z\d]+(?:'(?:[sdmt]|ll|re|ve)\b)?/g;
/** Most words: nothing to split or take off. */
const PLAIN = /^.[a-z\d]*$/;
const ASCII_HUMP = /(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;

/** Scripts whose words are not set apart by spaces, and Korean, whose particles are joined on. */
const UNSPACED =
  "\\u0e01-\\u0e3a\\u0e40-\\u0e4e\\u0e81-\\u0ecd\\u1000-\\u103f\\u1100-\\u11ff\\u1780-\\u17d3\\u3005-\\u3007\\u3041-\\u309a\\u309d-\\u309f" +
  "\\u30a1-\\u30fa\\u30fc-\\u30ff\\u3131-\\u318e\\u3400-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\uff66-\\uff9f\\u{20000}-\\u{323af}";
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
/** Kana, Chinese characters and Korean syllables that have one code unit and one form. */
const USUAL_UNSPACED = "\\u3041-\\u3096\\u30a1-\\u30fa\\u30fc\\u4e00-\\u9fff\\uac00-\\ud7a3";
const PLAIN_UNSPACED = new RegExp(`^[${USUAL_UNSPACED}]+$`);

// Compiling Unicode classes takes milliseconds, which a search should not pay for Latin, Cyrillic and those.
const USUAL_LETTERS = "A-Za-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u024f\\u0400-\\u0481\\u048a-\\u052f";
const USUAL_SIGNS =
  "\\t -~«»\\u2010-\\u2027\\u2190-\\u21ff\\u3001\\u3002\\u300c-\\u300f\\uff01\\uff0c\\uff1a\\uff1b\\uff1f";
const UNUSUAL = new RegExp(`[^${USUAL_SIGNS}${USUAL_LETTERS}${USUAL_UNSPACED}]`);
const ENDING = "['’](?:[sdmt]|ll|re|ve)";
const USUAL_RUN = new RegExp(
  `[${USUAL_UNSPACED}]+|[\\d${USUAL_LETTERS}]+(?:${ENDING}(?![${USUAL_LETTERS}${USUAL_UNSPACED}]))?`,
  "g",
);
let anyRun: RegExp | undefined;

function runsFor(line: string): RegExp {
  if (!UNUSUAL.test(line)) return USUAL_RUN;
  anyRun ??= new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?:${ENDING}(?!\\p{L}))?`, "gu");
  return anyRun;
}

const UNACCENTED: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };
/** Greek and Hebrew letters that have another shape at the end of a word, whose code is one less than their own. */
const FINAL = /[\u03c2\u05da\u05dd\u05df\u05e3\u05e5]/g;

export function isUnspaced(text: string): boolean {
  return text.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(text);
}

/** Lower case, without accents or width variants. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u0640\u064b-\u065f]|[\ufe00-\ufe0f]|[^a-z\d\u0080-\uffff]|\s/g, "")
    .replace(/[ßæœøłđı]/g, (letter) => UNACCENTED[letter] ?? letter)
    .replace(FINAL, (letter) => String.fromCharCode(letter.charCodeAt(0) + 1));
}

/** A word of `line` as a stemmer needs it: in lower case, with its accents. */
export function spellingOf({ start, end }: Word, line: string): string {
  // The lower case of the Turkish İ is an i with a second dot.
  return line.slice(start, end).toLowerCase().replaceAll("i\u0307", "i").normalize("NFKC").slice(0, MAX_WORD);
}

/** Overlapping pairs of characters, since nothing shows where a word ends. The last character also stands alone. */
function addPairs(run: string, at: number, words: Word[]): void {
  if (PLAIN_UNSPACED.test(run)) {
    for (let index = 0; index < run.length; index++) {
      const text = run.slice(index, index + 2);
      words.push({ text, start: at + index, end: at + index + text.length, extra: text.length < 2 && index > 0 });
    }
    return;
  }
  // A character with its combining marks, or a Korean syllable in parts, as macOS writes them in file names.
  const characters = [...run.matchAll(/(?:[\u1100-\u115f][\u1160-\u11ff]+|.)[\u3099\u309a\uff9e\uff9f]*/gu)];
  const texts = characters.map(([character]) => character.normalize("NFKC"));
  for (const [index, character] of characters.entries()) {
    const next = characters[index + 1];
    const start = at + character.index;
    const end = start + character[0].length + (next?.[0].length ?? 0);
    words.push({ text: texts[index] + (texts[index + 1] ?? ""), start, end, extra: !next && index > 0 });
  }
}

/** The words of one line. `refreshToken`, `refresh_token` and `refresh token` all give `refresh`, then `token`. */
export function wordsOf(line: string): Word[] {
  const words: Word[] = [];
  const ascii = !/[^\t -~]/.test(line);
  const add = (written: string, start: number, extra = false): void => {
    const text = (ascii ? written.toLowerCase() : fold(written)).slice(0, MAX_WORD).replace(/[\ud800-\udbff]$/, "");
    if (text) words.push({ text, start, end: start + written.length, extra });
  };
  for (const { 0: found, index } of line.matchAll(ascii ? ASCII_RUN : runsFor(line))) {
    if (isUnspaced(found)) {
      addPairs(found, index, words);
      continue;
    }
    if (ascii && found.length <= MAX_WORD && PLAIN.test(found)) {
      words.push({ text: found.toLowerCase(), start: index, end: index + found.length, extra: false });
      continue;
    }
    const run = found.replace(/['’](?:s|d|m|ll|re|ve)$/, "").replace(/['’]/, "");
    const humps = run.length <= MAX_WORD && /.[A-Z]/.test(run) ? run.split(ASCII_HUMP) : [run];
    let start = index;
    for (const hump of humps) {
      add(hump, start);
      start += hump.length;
    }
    if (humps.length > 1) add(run, index, true);
  }
  return words;
}
