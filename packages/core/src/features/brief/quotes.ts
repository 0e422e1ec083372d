import { counted, oneLine } from "../../base/wording.ts";

// These run in a hook, so they use no Unicode property classes, which take milliseconds to compile.

const FENCED = /^ *(`{3,}|~{3,}).*\n[\s\S]*?(?:\n *\1 *$|$(?![\s\S]))/gm;
const DIFF = /^(?:diff --git |@@ .*@@|--- a\/|\+\+\+ b\/)/;
const IN_DIFF = /^(?:[-+ \\]|@@|diff |index |(?:new|deleted) file|$)/;
/** How a line of a log, a stack trace, a terminal or a program starts or ends. */
const OUTPUT =
  /^\s*(?:[$❯➜│┌└├⎿✔✓✖✗×{}<]|\[[^\]]{1,40}\](?!\()|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|at \S+(?: \(|:\d)|File "|Traceback|npm (?:warn|WARN|ERR|error)|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL|PASS)\b|(?:error|warning|fatal|hint)(?:\[\w+\])?:|[\w./-]+:\d+[: ]|\d+ +\|)|^(?: {4}|\t)\s*[^-*\d\s]|(?:[{}]|\);)$/;
/** Fewer lines than this are part of what is being said, such as the one error that it is about. */
const PASTED_LINES = 4;
const SENTENCE_END = /((?<=[.!?…][*"')]{0,2}) +|(?<=[。！？])|\s*\n\s*)/;
/** A shorter sentence can be part of a text by chance. */
const TELLING = 12;

const standIn = (lines: string[]): string =>
  lines.length < PASTED_LINES ? lines.join("\n") : `[${counted(lines.length, "line")} of code or output]`;

/** The speaker's own words, with a count in place of each block of code, diff or log. */
export function withoutPastes(text: string): string {
  const kept: string[] = [];
  let [run, inDiff] = [[] as string[], false];
  for (const line of text.replace(FENCED, (block) => standIn(block.split("\n"))).split("\n")) {
    inDiff = DIFF.test(line) || (inDiff && IN_DIFF.test(line));
    if (inDiff || OUTPUT.test(line)) run.push(line);
    else {
      kept.push(...(run.length > 0 ? [standIn(run)] : []), line);
      run = [];
    }
  }
  return [...kept, ...(run.length > 0 ? [standIn(run)] : [])].join("\n");
}

/** Without what a quotation may have lost or gained: case, emphasis, a bullet and the closing mark. */
export function bare(text: string): string {
  return oneLine(text.toLowerCase().replace(/[*`"]/g, "")).replace(/^(?:[-+•#]+|\d+[.)]) |[.!?。！？…:]+$/g, "");
}

/** Tells whether a sentence is part of one of these texts, or holds one. */
export function quotedIn(texts: readonly string[]): (sentence: string) => boolean {
  const known = texts.map(bare).filter(Boolean);
  return (sentence) => {
    const words = bare(sentence);
    return known.some(
      (text) =>
        text === words ||
        (words.length >= TELLING && text.includes(words)) ||
        (text.length >= TELLING && words.includes(text)),
    );
  };
}

/** The text with an ellipsis for each run of sentences that `goes`. Empty if only a stump such as "No." is left. */
export function withoutSentences(text: string, goes: (sentence: string) => boolean): string {
  const pieces = text.split(SENTENCE_END);
  let [kept, gap, lost, said] = ["", false, false, 0];
  for (let index = 0; index < pieces.length; index += 2) {
    const [sentence = "", space = ""] = pieces.slice(index, index + 2);
    // What is left of a list's number belongs with the item that follows.
    const isGone = sentence !== "" && goes(/^\d+\.$/.test(sentence) ? (pieces[index + 2] ?? "") : sentence);
    if (!isGone) kept += sentence + space;
    else if (!gap) kept += `…${space || " "}`;
    if (isGone) lost = true;
    else said += Buffer.byteLength(sentence);
    gap = isGone;
  }
  return lost && said < TELLING ? "" : kept.trim();
}
