import type { Hit } from "@cpr-memory/core/kit";
import { BASE_FORMS } from "../text/english.ts";
import type { Stem } from "../text/terms.ts";
import { wordsOf } from "../text/words.ts";
import type { Match, Matcher } from "./matcher.ts";

/** About the passage that is ranked, so that the answer is shown with the words that found it. */
const LENGTH = 400;
/** How much is shown before the first match, when the line has to be cut. */
const LEAD = 100;

function spansIn(text: string, matcher: Matcher, stem: Stem): Match[] {
  const words = wordsOf(text);
  // Stemming is a call into SQLite, and most words cannot match anyway.
  const possible = words.filter((word) => matcher.mayHave(word.text) || BASE_FORMS.has(word.text));
  for (const word of possible) word.text = stem(word.text);
  const inRow = words.filter(({ extra }) => !extra);
  const spans: Match[] = [];
  for (const word of possible) {
    for (const { phrase, concept } of matcher.startingAt(word.text)) {
      const { terms, open } = phrase;
      const from = terms.length > 1 ? inRow.indexOf(word) : -1;
      const row = from < 0 ? [word] : inRow.slice(from, from + terms.length);
      const isAt = (term: string, offset: number): boolean | undefined =>
        open && offset === terms.length - 1 ? row[offset]?.text.startsWith(term) : row[offset]?.text === term;
      if (terms.every(isAt)) spans.push({ start: word.start, end: row.at(-1)?.end ?? word.end, concept });
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

/** Where to start so that the snippet holds the most of the query. */
function bestStart(text: string, spans: Match[], weights: number[]): number {
  let best = { start: 0, score: 0 };
  for (const [index, { start }] of spans.entries()) {
    const shown = spans.slice(index, index + LENGTH).filter(({ end }) => end <= start + LENGTH - LEAD);
    const score = [...new Set(shown.map(({ concept }) => concept))].reduce(
      (sum, each) => sum + (weights[each] ?? 0),
      0,
    );
    if (score > best.score) best = { start, score };
  }
  const start = Math.min(best.start - LEAD, text.length - LENGTH);
  if (start <= 0) return 0;
  const space = text.indexOf(" ", start);
  return space >= 0 && space < Math.min(best.start, start + LEAD / 2) ? space + 1 : start;
}

/** One line of text around the matches in `line`. A text that is short enough is given whole. */
export function snippetOf(
  text: string,
  line: number,
  { matcher, weights, stem }: { matcher: Matcher; weights: number[]; stem: Stem },
): Pick<Hit, "snippet" | "highlights"> {
  const lines = text.length <= LENGTH ? [text] : text.split("\n").slice(line);
  const following = lines.slice(1).join(" ").slice(0, LENGTH);
  const own = (lines[0] ?? "").replace(/\s+/g, " ").trim();
  const flat = `${own} ${following.replace(/\s+/g, " ").trim()}`.trim();
  // What lies well past the snippet's end is not read.
  const spans = spansIn(flat.slice(0, Math.max(own.length, LENGTH + LEAD / 2)), matcher, stem);

  let start =
    own.length <= LENGTH
      ? 0
      : bestStart(
          own,
          spans.filter(({ end }) => end <= own.length),
          weights,
        );
  let end = Math.min(flat.length, start + LENGTH);
  const space = flat.lastIndexOf(" ", end);
  if (end < flat.length && space > end - LEAD / 2) end = space;
  if (/[\udc00-\udfff]/.test(flat[start] ?? "")) start++;
  if (/[\udc00-\udfff]/.test(flat[end] ?? "")) end--;

  const opening = start > 0 ? "…" : "";
  const highlights: [number, number][] = [];
  for (const span of spans.filter((each) => each.start >= start && each.end <= end)) {
    const [from, to] = [span.start - start + opening.length, span.end - start + opening.length];
    const last = highlights.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else highlights.push([from, to]);
  }
  return { snippet: `${opening}${flat.slice(start, end)}${end < flat.length ? "…" : ""}`, highlights };
}
