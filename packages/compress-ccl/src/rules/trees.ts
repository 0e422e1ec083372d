import type { Block } from "@cpr-memory/core/kit";
import type { Edit } from "../edits.ts";
import { type Page, rangeOf } from "../page.ts";
import type { Rule } from "./rule.ts";

const PLAIN_FENCE = /^(`{3,}|~{3,}) *(?:text|txt|plain|plaintext|tree)? *$/i;
const BRANCH = /^([│| \u00a0]*)(?:[├└]─+|[|`+]--)[ \u00a0]+(\S.*)$/;
const SPACER = /^[│| \u00a0]*$/;
const NOTE = /^[│| \u00a0]+(#.*)$/;
const ROOT = /^[\w.~/<{[$@][^\s]*(?: +[#(←].*)?$/;
/** Other drawing, as in a diagram, where position carries the meaning. */
const DRAWING = /[\u2500-\u259f▼▲►◄↓↑]|^```|^~~~/;
const FILE_NAME = /^\S*(?:\/|\.[A-Za-z]\w*)(?:\s|$)/;

/** If every name is one word, a space is enough to set off its note. Otherwise the note keeps its mark. */
function withoutPadding(entries: string[]): string[] {
  const simple = entries.every((entry) => /^ *(?:[^\s#]+(?: +#.*)?|#.*)?$/.test(entry));
  return entries.map((entry) =>
    entry.replace(simple && !/^ *#/.test(entry) ? /(?<=\S) +(?:# +)?/ : /(?<=\S) {2,}(?=[#(←—-]|\/\/)/, " "),
  );
}

/** One space for each level. Undefined unless every line is part of a directory tree. */
function indented(lines: string[]): string[] | undefined {
  const result: string[] = [];
  let columns: number[] = [];
  let branches = 0;
  let files = 0;
  for (const line of lines) {
    const [, trunk, branch] = BRANCH.exec(line) ?? [];
    const entry = branch ?? NOTE.exec(line)?.[1] ?? ROOT.exec(line)?.[0] ?? (SPACER.test(line) ? "" : undefined);
    if (entry === undefined || DRAWING.test(entry)) return undefined;
    if (trunk !== undefined) {
      columns = [...columns.filter((column) => column < trunk.length), trunk.length];
      branches++;
      if (FILE_NAME.test(entry)) files++;
    } else if (entry === line && entry) columns = [];
    result.push(entry && " ".repeat(columns.length) + entry.trimEnd());
  }
  return branches > 0 && files * 2 >= branches ? withoutPadding(result) : undefined;
}

function treeEdits(page: Page, { from, to }: Block): Edit[] {
  const fence = PLAIN_FENCE.exec(page.lines[from]?.text ?? "")?.[1];
  if (!fence || page.lines[to - 1]?.text.trimEnd() !== fence) return [];
  const lines = indented(page.lines.slice(from + 1, to - 1).map(({ text }) => text)) ?? [];
  return lines.map((text, index) => ({ ...rangeOf(page, { from: from + index + 1, to: from + index + 2 }), text }));
}

export const trees: Rule = {
  name: "trees",
  tier: "T1",
  summary: "Drawn directory trees become indented names",
  onPage: (page) =>
    page.blocks.flatMap((block) => (block.type === "code" && !page.locked.has(block) ? treeEdits(page, block) : [])),
};
