import { type Finding, matchesOf, replaceFindings } from "./finding.ts";

// A tag that stands alone in backticks is being talked about, not used.
const TAG = /`<private>`|<(\/?)private>/gi;

/** Each outermost `<private>…</private>`. One that is never closed runs to the end. */
export function findPrivateText(text: string): Finding[] {
  const findings: Finding[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: tag, 1: slash, index } of matchesOf(TAG, text)) {
    if (slash === "" && depth++ === 0) start = index;
    if (slash && depth > 0 && --depth === 0) findings.push({ start, end: index + tag.length, kind: "private text" });
  }
  if (depth > 0) findings.push({ start, end: text.length, kind: "private text" });
  return findings;
}

export function withoutPrivateText(text: string, keepLines = false): string {
  const findings = findPrivateText(text);
  if (findings.length === 0) return text;
  const rest = replaceFindings(text, findings, "", keepLines);
  // What is left on either side of a gap can join into a new tag.
  const [joined] = findPrivateText(rest);
  return joined ? replaceFindings(rest, [{ ...joined, end: rest.length }], "", keepLines) : rest;
}
