import { type Finding, matchesOf, startsWord } from "./finding.ts";

/** A word that starts as one of the preset's tokens does. Only these words are shown to secretlint. */
const CANDIDATE =
  /(?:sk-|gh[pousr]_|github_pat_|glpat-|glc_|glsa_|npm_|xox[abopr]-|xapp-|gsk_|hf_|lin_api_|ntn_|SG\.|shp(?:pa|ca|at|ss)_|ops_ey|hv[sbr]\.|vc[piark]_|dapi|dckr_pat_|figd_)[\w.+/=-]{20,2048}/g;

/** Whether `findVendorTokens` may have anything to look at. */
export function mayHaveVendorToken(text: string): boolean {
  return text.search(CANDIDATE) >= 0;
}

/** Vendors' tokens, by secretlint's recommended preset. It is loaded only for a word that is not `known` already. */
export async function findVendorTokens(text: string, known: readonly Finding[]): Promise<Finding[]> {
  const starts = new Set(known.map(({ start }) => start));
  const words = matchesOf(CANDIDATE, text).filter(
    ({ 0: word, index }) =>
      !starts.has(index) && (startsWord(text, index) || text[index - 1] === "-") && !/x{12}/i.test(word),
  );
  if (words.length === 0) return [];
  const { lint } = await import("./secretlint.ts");
  const verdicts = new Map<string, Finding[]>();
  const findings: Finding[] = [];
  for (const { 0: word, index } of words) {
    const verdict = verdicts.get(word) ?? (await lint(word));
    verdicts.set(word, verdict);
    for (const { start, end, kind } of verdict) findings.push({ start: index + start, end: index + end, kind });
  }
  return findings;
}
