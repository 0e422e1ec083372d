import { cellsOf } from "../documents/table.ts";

// Just enough Markdown for session logs. The start hook reads them, and cannot wait for a full parser to load.

/** One line as inline code, whatever backticks it holds. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

/** The inline code that `text` starts with, and what follows it. */
export function leadingCode(text: string): { code: string; rest: string } | undefined {
  const fence = /^`+/.exec(text)?.[0];
  const end = fence ? text.indexOf(fence, fence.length) : -1;
  if (!fence || end < 0) return undefined;
  return { code: text.slice(fence.length, end).trim(), rest: text.slice(end + fence.length) };
}

/** Indented, a heading or an open fence in the text cannot reach beyond its item. */
export function listItem(text: string): string {
  return `- ${text.trim().replace(/\n(?=[^\n])/g, "\n  ")}`;
}

export function quoted(text: string): string {
  return text
    .split(/\r\n?|\n/)
    .map((line) => (line ? `> ${line}` : ">"))
    .join("\n");
}

export function unquoted(text: string): string {
  const lines = text.split("\n");
  return lines.every((line) => line.startsWith(">")) ? lines.map((line) => line.replace(/^> ?/, "")).join("\n") : text;
}

/** Follows code fences at the margin. Call it with each line in turn: it says whether that line is code. */
export function fenceTracker(): (line: string) => boolean {
  let open: string | undefined;
  return (line) => {
    if (open === undefined) {
      open = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
      return open !== undefined;
    }
    if (line.startsWith(open) && /^[`~]+\s*$/.test(line)) open = undefined;
    return true;
  };
}

export const RULE: RegExp = /^(?:-{3,}|\*{3,}|_{3,})\s*$/;
const BULLET = /^ ?(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)/;
const TABLE_RULE = /^\|[\s:|-]+$/;

function tableRow(line: string): string {
  const [first = "", ...rest] = cellsOf(line).filter(Boolean);
  return rest.length > 0 ? `${first}: ${rest.join("; ")}` : first;
}

/** A section's list items, table rows and paragraphs, without their bullets. */
export function itemsOf(body: string): string[] {
  const items: string[][] = [];
  const lines = body.split("\n");
  const inCode = fenceTracker();
  let indent = 0;
  let open: string[] | undefined;
  for (const [index, line] of lines.entries()) {
    const literal = inCode(line);
    const bullet = literal ? undefined : BULLET.exec(line)?.[0];
    if (!literal && RULE.test(line)) open = undefined;
    else if (!literal && line.startsWith("|")) {
      if (!TABLE_RULE.test(line) && !TABLE_RULE.test(lines[index + 1] ?? "")) items.push([tableRow(line)]);
      open = undefined;
    } else if (open && !bullet && (literal || !/^\S/.test(line) || (open.at(-1) !== "" && !line.startsWith("#")))) {
      open.push(line.slice(Math.min(indent, line.length - line.trimStart().length)));
    } else {
      indent = bullet?.length ?? 0;
      open = [line.slice(indent)];
      items.push(open);
    }
  }
  return items.map((item) => item.join("\n").trim()).filter(Boolean);
}
