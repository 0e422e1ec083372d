// Files that are one decision or one rule each: architecture decision records, and Cursor's rules.

import { posix } from "node:path";
import { withoutBom } from "../../base/files/read.ts";
import { oneLine } from "../../base/wording.ts";
import { type Outline, outlineOf } from "../../model/documents/outline.ts";
import { cellsOf } from "../../model/documents/table.ts";
import { slugOf } from "../../model/spaces.ts";

const ADR_FOLDER = /(?:^|\/)(?:adrs?|decisions|(?:architecture-)?decision-records)\/[^/]+$/i;
const ADR_NAME = /^(?:adr[-_ ]?)?(\d+)[-_ .].*md$/i;

export const isAdr = (path: string): boolean =>
  ADR_FOLDER.test(path) && ADR_NAME.test(posix.basename(path)) && !/template/i.test(posix.basename(path));
/** An ADR folder's own index and template. */
export const isBesideAdrs = (path: string): boolean =>
  ADR_FOLDER.test(path) && /^(?:readme|index)\.|template/i.test(posix.basename(path));
export const isCursorRule = (path: string): boolean =>
  /\.mdc$|(?:^|\/)\.cursorrules$|\.cursor\/rules\/.*\.md$/.test(path);

function withoutFrontMatter(text: string): { about: Record<string, string>; body: string } {
  const [whole = "", head = ""] = /^---\r?\n(.*?)\r?\n---\s*\n/s.exec(withoutBom(text)) ?? [];
  // Not YAML: Cursor writes `globs: *.ts` without quotation marks.
  const pairs = [...head.matchAll(/^(\w+):[ \t]*(.*(?:\r?\n[ \t]+.*)*)/gm)];
  const about = pairs.map(([, name, value = ""]) => [name, oneLine(value).replace(/^["']|["']$/g, "")]);
  return { about: Object.fromEntries(about), body: withoutBom(text).slice(whole.length) };
}

/** The status in a table of the record's own data, as a row or as the column of its only row. It precedes the prose. */
function tabledStatus({ lines, blocks }: Outline): string | undefined {
  const first = blocks.find(({ level }) => level === 0);
  if (first?.type !== "table") return undefined;
  const [head = [], , ...rows] = lines.slice(first.from, first.to).map(({ visible }) => cellsOf(visible));
  const isLabel = (cell = ""): boolean => /^\W*status\W*$/i.test(cell);
  if (rows.length === 1 && head.some(isLabel)) return rows[0]?.[head.findIndex(isLabel)];
  return [head, ...rows].find((cells) => cells.length === 2 && isLabel(cells[0]))?.[1];
}

/** As one decision of a log: under a numbered heading, with its own headings below that. */
export function adrAsDecision(path: string, text: string): string {
  const { about, body } = withoutFrontMatter(text);
  const outline = outlineOf(body);
  const { lines, blocks } = outline;
  const top = blocks.find(({ level }) => level === 1);
  const name = posix.basename(path, ".md");
  const title = (top?.heading ?? about.title ?? name.replace(/[-_]/g, " ")).replace(/^(?:adr[-_ ]?)?\d+\W*/i, "");
  const kept = lines.map((line) => line.text);
  for (const block of blocks.filter(({ level }) => level > 0)) {
    kept.fill("", block.from, block.to);
    if (block !== top) kept[block.from] = `${"#".repeat(Math.min(6, Math.max(3, block.level + 1)))} ${block.heading}`;
  }
  const status = about.status ?? tabledStatus(outline);
  const fields = [status && `Status: ${status}`, about.date && `**Date:** ${about.date}`].filter(Boolean);
  return `## ADR-${Number(ADR_NAME.exec(posix.basename(path))?.[1])}: ${title}\n\n${[fields.join("\n"), kept.join("\n").trim()].filter(Boolean).join("\n\n")}\n`;
}

/** A rule that always applies belongs in MEMORY.md. Any other is a topic, which comes up when it bears on the work. */
export function cursorRule(path: string, text: string): { path: string; text: string } {
  const { about, body } = withoutFrontMatter(text);
  const name = posix.parse(path).name;
  if (about.alwaysApply === "true" || name === ".cursorrules") {
    return { path: "MEMORY.md", text: `# Memory\n\n${body.trim().replace(/^# /gm, "## ")}\n` };
  }
  const scope = [about.description, about.globs && `Applies to \`${about.globs}\`.`].filter(Boolean);
  return { path: `topics/${slugOf(name) || "rule"}.md`, text: `${[body.trim(), ...scope].join("\n\n")}\n` };
}
