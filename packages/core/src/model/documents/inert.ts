// Stored text may come from anyone, and the brief says who wrote what by its own headings and labels. These run in
// a hook, so they use no Unicode property classes, which take milliseconds to compile.

const INVISIBLE = /[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]/g;
const LINE_BREAK = /[\n\u2028\u2029]/;
/** After any bullets, quote marks and emphasis. `#123` and `#!/bin/sh` are no headings. */
const HEADING = /^([\s>*_+.)\d\u200b-\u200f\u2060-\u2064\ufeff-]*)([#＃](?:[#＃\s]+|$))/;
const UNDERLINE = /^([\s>]*)(=+|-+)\s*$/;
const FENCE = /^\s*(?:```|~~~)/;
/** The tags with which a client frames a hook's text or a turn, and HTML's headings. */
const TAG = /<(?=\/?(?:system-reminder|user|human|assistant|h[1-6])>)/gi;
const LABEL =
  /^[^a-z]*(?:(?:the )?(?:user|human) (?:said|says|asked|wrote)\b[^:]{0,30}(?::|$)|(?:human|left out(?: or cut)?|cpr memory)[*_]*:|(?:last session|this session, before the compaction)\W*$)/;

const readsAsLabel = (line: string): boolean =>
  LABEL.test(line.slice(0, 200).normalize("NFKC").replace(INVISIBLE, "").replace(/\s+/g, " ").toLowerCase());

/** The same words, in which no line can pass for a heading of the brief, one of its labels, or a turn of the user's. */
export function inert(text: string): string {
  let inCode = false;
  const lines = text.replace(TAG, "&lt;").split(LINE_BREAK);
  return lines
    .map((line) => {
      if (FENCE.test(line)) inCode = !inCode;
      const escaped = line
        .replace(HEADING, (whole, lead: string, marks: string) =>
          // A comment in a script has to stay one.
          inCode && marks.trim() === "#" && !readsAsLabel(line) ? whole : lead + marks.replace(/\S/g, "\\$&"),
        )
        .replace(UNDERLINE, inCode ? "$&" : "$1\\$2");
      return readsAsLabel(line) ? `[stored text] ${escaped}` : escaped;
    })
    .join("\n");
}

/** For what stands at the margin, where a second line or an open fence would reach into the brief itself. */
export function inertLine(text: string): string {
  return inert(text.replace(/\s+/g, " ").trim()).replace(/^(?:```|~~~|<!--)/, "\\$&");
}
