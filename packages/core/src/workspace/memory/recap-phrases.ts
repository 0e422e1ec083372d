const LEADS = "Working on|Decided|Found|Done|Current focus|Blocked|Next";
const COMPOSED = new RegExp(`^As of \\d{4}-\\d\\d-\\d\\d\\. (?:${LEADS}): `);
const SENTENCE = new RegExp(`\\. (?=(?:${LEADS}): )`);

/** Whether a line is a recap as `cpr recap` composes it, from the words of other entries. */
export function isComposedRecap(line: string): boolean {
  return COMPOSED.test(line);
}

/** The text, with these phrases taken out of its composed recaps. */
export function withoutPhrases(text: string, isGone: (phrase: string) => boolean): string {
  return text.replace(/^(As of .*?)((?: <!-- cpr:[^<>\n]*-->)*)$/gm, (line, recap: string, marks: string) => {
    if (!isComposedRecap(recap)) return line;
    const [day, ...sentences] = recap.replace(/\.$/, "").split(SENTENCE);
    const kept = sentences.flatMap((sentence) => {
      const start = sentence.indexOf(": ") + 2;
      const phrases = sentence.slice(start).split("; ");
      const left = phrases.filter((phrase) => !isGone(phrase));
      return left.length > 0 ? sentence.slice(0, start) + left.join("; ") : [];
    });
    return kept.join() === sentences.join() ? line : `${[day, ...kept].join(". ")}.${marks}`;
  });
}
