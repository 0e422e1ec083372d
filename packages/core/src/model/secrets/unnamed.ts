import { type Finding, lineBefore, matchAt, matchesOf } from "./finding.ts";
import { isGenerated } from "./randomness.ts";
import { IDENTIFIER } from "./values.ts";

/** A word with a digit before a letter. The search starts at those two, which is far quicker than trying each word. */
const CANDIDATE = /\d[A-Za-z](?<=([\w+/-]{0,64})..)[\w+/-]*/g;
/** A whole word of a key's usual length. Part of a path, a URL or a longer run of base64 is not one. */
const WORD = /(?<![^\s"'`,])[\w+/-]{32,64}={0,2}(?=[\s"'`,]|[.?!)](?!\S)|$)/y;
/** A field's name would have told, if its value were a secret. */
const FIELD = /(?:["']\s?[:=]|=|^[\s-]*[\w.-]+:)\s?["']?$/;
const NOT_A_KEY = /^(?:pk|req|msg|toolu|srvtoolu|call|chatcmpl|resp|run|cs|price|evt|sha\d+)[_-]|^Qm|^\/|\/[a-z]{3,}\//;
const BASE64_LINE = /[A-Za-z\d+/]{60}\r?\n$|^\r?\n[A-Za-z\d+/]{20}/;

/** It has to mix both cases, which a hash does not. */
function looksLikeKey(word: string): boolean {
  const run = word.split(/[_-]/).find((part) => part.length >= 28);
  if (!run || NOT_A_KEY.test(word)) return false;
  return [/[a-z]/g, /[A-Z]/g].every((kind) => (run.match(kind)?.length ?? 0) >= run.length / 6) && isGenerated(run);
}

/** Keys that were pasted with no name and have no known prefix. */
export function findUnnamedSecrets(text: string): Finding[] {
  const findings: Finding[] = [];
  for (const { 1: head = "", index } of matchesOf(CANDIDATE, text)) {
    const start = index - head.length;
    const word = matchAt(WORD, text, start)?.[0];
    if (!word || !looksLikeKey(word)) continue;
    const end = start + word.length;
    const before = lineBefore(text, start, 60);
    if (IDENTIFIER.test(before) || FIELD.test(before) || /base64/i.test(before)) continue;
    const neighbours = [text.slice(Math.max(0, start - 62), start), text.slice(end, end + 22)];
    if (!neighbours.some((line) => BASE64_LINE.test(line))) findings.push({ start, end, kind: "random value" });
  }
  return findings;
}
