let segmenter: Intl.Segmenter | undefined;

/** Words in hiragana, and the particles and links of Chinese. */
const GRAMMAR = /^(?:[\u3041-\u309f]+|[的了是在和与與吗嗎呢吧啊也都就把被])$/;
const HANGUL = /^[\uac00-\ud7a3]+$/;

/** The words of a sentence without spaces, by ICU's dictionaries. Its grammar counts only if it has no others. */
export function segmentsOf(text: string): string[] {
  segmenter ??= new Intl.Segmenter("und", { granularity: "word" });
  const all = [...segmenter.segment(text.normalize("NFC"))].flatMap((each) => (each.isWordLike ? each.segment : []));
  const telling = all.filter((segment) => !GRAMMAR.test(segment));
  return telling.length > 0 ? telling : all;
}

/**
 * What is left of a word without its ending, longest first. ICU leaves particles on a Korean word, and the hiragana
 * that inflect a Japanese one.
 */
export function shortened(segment: string): string[] {
  if (!HANGUL.test(segment)) return /^[^\u3041-\u309f]+(?=[\u3041-\u309f]+$)/.exec(segment) ?? [];
  return [1, 2, 3].map((cut) => segment.slice(0, -cut)).filter((rest, index) => rest.length > (index > 0 ? 1 : 0));
}

/** Two characters say something in Chinese, Japanese and Korean. In Thai and its neighbours they are only letters. */
export function hasTellingPairs(segment: string): boolean {
  return segment >= "\u3005";
}
