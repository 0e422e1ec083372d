import { type Finding, matchAt, matchesOf } from "./finding.ts";

const MARK = /-----(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
/** The next line of a key, as it is or inside a JSON string or a quotation. */
const PLAIN_LINE =
  /(?:[\s>"',]|\\{1,4}[rn]){0,200}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|[A-Za-z\d+/=]{16,}(?![\w+/=.:-]))/y;
/** A full line of base64, which a hash or a path is not. */
const BODY = String.raw`(?<![A-Za-z\d+/])(?=[a-z\d+/]{0,40}[A-Z])[A-Za-z\d+/=]{48,}`;
/** Behind whatever a tool puts before each line: a number, a file's name, a time, a comment's mark. */
const FIRST_LINE = new RegExp(String.raw`(?:[^\n]{0,16}\n(?:[^\n]{0,160}\n){0,3}?)?[^\n]{0,160}?${BODY}`, "y");
const NEXT_LINE = new RegExp(String.raw`[^\n]{0,16}?(?:\n[^\n]{0,160}?)?${BODY}`, "y");
const LAST_LINES = /^[^\n]{0,200}(?:\n[^\n]{0,200}){0,3}$/;
const ANY_LINE = new RegExp(BODY, "g");

function endOfBody(text: string): number {
  for (let end = 0; ; ) {
    const line = matchAt(PLAIN_LINE, text, end) ?? matchAt(end === 0 ? FIRST_LINE : NEXT_LINE, text, end);
    if (!line) return end;
    end += line[0].length;
  }
}

/** Where the lines of base64 begin that run up to the end of the text. */
function startOfTail(text: string): number | undefined {
  let start: number | undefined;
  for (const { 0: line, index } of matchesOf(ANY_LINE, text).reverse()) {
    if (!LAST_LINES.test(text.slice(index + line.length, start))) break;
    start = index;
  }
  return start;
}

/** A key whose start or end was cut off is still a key. A header with nothing after it is only a mention. */
export function findPrivateKeys(text: string): Finding[] {
  const findings: Finding[] = [];
  const marks = matchesOf(MARK, text);
  let from = 0;
  let open: Finding | undefined;
  for (const [number, { 0: mark, 1: side, index }] of marks.entries()) {
    const end = index + mark.length;
    if (side === "BEGIN") {
      const length = endOfBody(text.slice(end, marks[number + 1]?.index));
      open = length > 0 ? { start: index, end: end + length, kind: "private key" } : undefined;
      if (open) findings.push(open);
    } else {
      if (open && LAST_LINES.test(text.slice(open.end, index))) open.end = end;
      else {
        const start = startOfTail(text.slice(from, index));
        if (start !== undefined) findings.push({ start: from + start, end, kind: "private key" });
      }
      open = undefined;
    }
    from = end;
  }
  return findings;
}
