import { plain, QUOTED, type Signals } from "./signals.ts";

/** A paragraph or list item of the speaker's own prose. */
export interface Block {
  text: string;
  item: boolean;
  /** The heading, or the line ending in a colon, that it stands under. */
  lead: string | undefined;
}

const FENCE = /^(?:[-*] |\d+\. )?(`{3,}|~{3,})(?!.*\1)/;
const TAG = /<([A-Za-z][\w:-]*)(?:\s[^<>\n]{0,300})?>/g;
const ITEM = /^(?:[-*+•]|\d{1,3}[.)、])\s+(?:\[[ x]\] )?/;
const HEADING = /^#{1,6}\s+|^\*\*[^*]{1,120}\*\*(?: \([^()]*\))?[:：]?$/;
const RULER = /^`?(?:[-=_*─━]{3,}|★)/;
const DIFF = /^(?:diff --git|@@ |--- \S|\+\+\+ \S)/;
/** How a line of a log, a stack trace, a terminal, a table or a quotation starts. */
const OUTPUT =
  /^(?:[>|$❯➜│┌└├⎿⏺●✔✓✖✗×⠀-⣿{}<]|\/[/*]|\[[^\]]{1,40}\](?!\()|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|at \S+ \(|File "|Traceback|npm (?:warn|WARN|ERR|error|notice)|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL|PASS)\b|(?:error|warning|fatal|hint|remote|panic)(?:\[\w+\])?:|\w*(?:Error|Exception):|[\w./-]+:\d+:|\S+@\S+.{0,60}[$%#] |(?:From|To|Subject|Date): )/;
const CODE_END = /(?:[{}]|\);|=>)$/;
const PASTE = ["pasted", "reported"] as const;
/** Nobody types a longer line, and the patterns stay quick. */
const LONGEST_LINE = 2000;
/** A prompt with more prose than this is mostly somebody else's. */
const LONGEST_TYPED = 2500;

/** Drops `<tag>…</tag>`, and all that follows a tag that opens a line and never closes. */
function withoutTagged(text: string): string {
  const unclosed = new Set<string>();
  let kept = "";
  let from = 0;
  for (const { 0: tag, 1: name = "", index } of text.matchAll(TAG)) {
    if (index < from || text[index - 1] === "`") continue;
    const end = unclosed.has(name) || unclosed.size > 20 ? -1 : text.indexOf(`</${name}>`, index);
    if (end >= 0) {
      kept += text.slice(from, index);
      from = end + name.length + 3;
    } else if ((index === 0 || text[index - 1] === "\n") && /^\r?\n/.test(text.slice(index + tag.length)))
      return kept + text.slice(from, index);
    else unclosed.add(name);
  }
  return kept + text.slice(from);
}

/** The lines outside code blocks. A block leaves one ruler in its place. */
function unfenced(text: string): string[] {
  const lines: string[] = [];
  let fence: string | undefined;
  for (const line of text.split("\n")) {
    const trimmed = line.trim();
    if (fence) {
      if (trimmed.startsWith(fence) && /^[`~]+$/.test(trimmed)) fence = undefined;
      continue;
    }
    fence = FENCE.exec(trimmed.slice(0, 200))?.[1];
    if (trimmed || lines.at(-1)) lines.push(fence ? "───" : line.trimEnd());
  }
  return lines;
}

const isOutput = (line: string): boolean => line.length > LONGEST_LINE || OUTPUT.test(line) || CODE_END.test(line);
const endsInColon = (text: string): boolean => /[:：]$/.test(text);

/** Whether a line goes on with a sentence that was wrapped by hand. */
const wrapsInto = (above: string, line: string): boolean =>
  above.length > 60 && above.length < LONGEST_LINE && /[\p{Ll},]/u.test(above.slice(-1)) && /^\p{Ll}/u.test(line);

/** What the user typed, without what they pasted. Where a pasted document ends cannot be told, so all after its start goes. */
function typed(lines: string[], signals: Signals): string[] {
  const kept: string[] = [];
  const announcesPaste = (text: string): boolean => signals.has(PASTE, plain(text).slice(-60));
  let inOutput = false;
  let afterDiff = false;
  for (const line of lines) {
    const text = line.trim();
    if (/^(?:#{1,6}\s|-{3,}$|={3,}$|"""|(?:From|Subject): )/.test(text) || /^["“「«][^"”」»]*$/.test(text)) break;
    const before = kept.findLast(Boolean) ?? "";
    afterDiff ||= DIFF.test(text);
    const marked = text === "───" || DIFF.test(text) || isOutput(text) || (afterDiff && /^[-+ ]/.test(line));
    const announced = endsInColon(before) ? announcesPaste(before) : signals.has("reported", plain(before));
    if (text && !marked && announced) break;
    // The lines above, back to an empty one, belong to the same paste.
    const paragraph = kept.lastIndexOf("");
    if (marked && text !== "───" && paragraph >= 0 && !endsInColon(before)) kept.length = paragraph + 1;
    inOutput =
      text !== "" &&
      text !== "───" &&
      (inOutput || marked || (/^\s/.test(line) && kept.length > 0 && !ITEM.test(text)));
    const colon = inOutput ? -1 : text.search(/[:：]\s*\S/);
    if (colon > 0 && text.length > colon + 20 && announcesPaste(text.slice(0, colon))) break;
    const shown = inOutput ? "───" : line;
    if (shown !== kept.at(-1)) kept.push(shown);
    if (kept.length > 200) break;
  }
  if (kept.join("").length <= LONGEST_TYPED) return kept;
  return kept.slice(0, Math.max(kept.indexOf(""), 0));
}

/** A message's prose: no code, log, diff, table, quotation or tagged block, and for the user nothing pasted. */
export function blocksOf(text: string, byUser: boolean, signals: Signals): Block[] {
  const all = unfenced(text.includes("<") ? withoutTagged(text) : text);
  const blocks: Block[] = [];
  let heading: string | undefined;
  let lead: string | undefined;
  let open: Block | undefined;
  let inDiff = false;
  for (const raw of byUser ? typed(all, signals) : all) {
    const line = raw.trim();
    inDiff = DIFF.test(line) || (inDiff && /^(?:[-+ @\\]|index |$)/.test(raw));
    const marker = ITEM.exec(line)?.[0] ?? "";
    const indentedCode = !marker && !open && /^(?: {4}|\t)/.test(raw);
    if (!line || inDiff || indentedCode || RULER.test(line) || isOutput(line)) {
      open = undefined;
      continue;
    }
    const words = line.slice(marker.length).replaceAll("**", "");
    if (HEADING.test(line) && !(byUser || /^\*\*.{40,}[.。]\*\*$/.test(line))) {
      heading = lead = words.replace(/^#+\s+(?:\d+\.\s+)?/, "");
      open = undefined;
    } else if (open && !marker && wrapsInto(open.text, line)) {
      open.text += ` ${words}`;
    } else {
      open = { text: words, item: marker !== "", lead: marker ? lead : heading };
      blocks.push(open);
      // A heading speaks for its first paragraph, and a paragraph for the list under it.
      if (!marker) [heading, lead] = [undefined, undefined];
      if (endsInColon(words) && (!marker || raw === line)) lead = words;
    }
  }
  return blocks;
}

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|cf|z\.B)|\.)[.!?]\)?\s+|[。！？]\s*/g;

/** Never cut inside code or a quotation. */
export function sentencesOf(text: string): string[] {
  const masked = text.replace(QUOTED, (quoted) => "_".repeat(quoted.length));
  const sentences: string[] = [];
  let from = 0;
  for (const { 0: mark, index } of masked.matchAll(SENTENCE_END)) {
    sentences.push(text.slice(from, index + mark.length));
    from = index + mark.length;
  }
  if (from < text.length) sentences.push(text.slice(from));
  return sentences;
}
