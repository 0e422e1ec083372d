import { readFileSync } from "node:fs";

/** Something that a later session needs to know, as a model labelled it in a real transcript. */
export interface Label {
  /** The transcript, relative to the data folder. */
  session: string;
  kind: "rule" | "cause" | "decision" | "dead-end" | "open";
  fact: string;
  /** Groups of alternatives, taken from the source passage. */
  match: string[][];
  question: string;
}

export function readLabels(path: string): Label[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

const comparable = (text: string): string =>
  text.toLowerCase().replace(/[`*]/g, "").replaceAll("’", "'").replace(/\s+/g, " ");

/** A blank line ends a paragraph, a heading stands alone, and a list item, quote or table row starts a new one. */
function paragraphsOf(text: string): string[] {
  return text
    .replace(/^[ \t]*#{1,6}\s.*$/gm, "\n$&\n")
    .split(/\n\s*\n|\n(?=[ \t]*(?:[-*+]\s|\d+[.)]\s|[>|]))/)
    .map(comparable);
}

/** Whether one paragraph holds an alternative of every group. Written without any of cpr's code, so that it can check cpr. */
export function holds(text: string, { match }: Pick<Label, "match">): boolean {
  const groups = match.map((group) => group.map(comparable));
  return paragraphsOf(text).some((paragraph) =>
    groups.every((group) => group.some((word) => paragraph.includes(word))),
  );
}
