import { type Document, type Entry, offsetOf, parseDocument } from "./document.ts";
import { fieldName } from "./fields.ts";
import { isBlank, lineEnding, trimmedEnd } from "./lines.ts";
import type { Block } from "./outline.ts";
import type { Span } from "./schema.ts";

/** Replaces lines `from` to `to` with `text`, written in the file's line ending. Every other byte stays. */
export function replaceLines(document: Document, from: number, to: number, text: string): Document {
  const { source } = document;
  const ending = lineEnding(source);
  const before = source.slice(0, offsetOf(document, from));
  const unended = text !== "" && /[^\r\n\uFEFF]$/.test(before.slice(-1));
  const inserted = text === "" ? "" : `${unended ? ending : ""}${text.split(/\r\n|\n|\r/).join(ending)}${ending}`;
  return parseDocument(document.schema, before + inserted + source.slice(offsetOf(document, to)));
}

/** Changes the text of one line, and leaves its ending as it is. */
export function replaceText(document: Document, line: number, change: (text: string) => string): Document {
  const { source } = document;
  const start = offsetOf(document, line);
  const text = document.lines[line]?.text ?? "";
  return parseDocument(document.schema, source.slice(0, start) + change(text) + source.slice(start + text.length));
}

/** Removes a span, with the blank line after it if it had one on each side. */
export function removeLines(document: Document, { from, to }: Pick<Span, "from" | "to">): Document {
  const spaced =
    from > 0 && isBlank(document.lines[from - 1]) && to < document.lines.length && isBlank(document.lines[to]);
  return replaceLines(document, from, spaced ? to + 1 : to, "");
}

const isItem = (text: string): boolean => /^(?:[-*+]|\d+[.)])\s/.test(text);

/** Inserts a block before line `at`, with the blank lines that keep it apart from its neighbours. */
export function insertBlock(document: Document, at: number, text: string): Document {
  const { blocks, lines } = document;
  const above = blocks.findLast(({ from }) => from < at);
  // Text after a fence that was never closed would be code.
  const fence = above?.type === "code" ? unclosedFence(document, above) : "";
  const joinsList = isItem(text) && (above?.type === "item" || /(?::|:\*\*)$/.test(lines[at - 1]?.visible ?? ""));
  const before = at === 0 || isBlank(lines[at - 1]) || joinsList ? "" : "\n";
  const after = isBlank(lines[at]) || (isItem(text) && isItem(lines[at]?.visible ?? "")) ? "" : "\n";
  return replaceLines(document, at, at, `${fence}${before}${text}${after}`);
}

function unclosedFence({ lines }: Document, { from, to }: Block): string {
  const fence = lines[from]?.visible.match(/^ {0,3}(`{3,}|~{3,})/)?.[1];
  return fence && (to === from + 1 || !lines[to - 1]?.visible.trim().startsWith(fence)) ? `${fence}\n` : "";
}

export function appendBlock(document: Document, text: string): Document {
  return insertBlock(document, document.lines.length, text);
}

function findHeading(document: Document, pattern: RegExp): Block | undefined {
  return document.blocks.find(({ type, heading }) => type === "heading" && pattern.test(heading));
}

/** The line after a heading's own text: before the next heading of any level, and any rule that leads up to it. */
export function endOfSection({ blocks, lines }: Document, heading: Block): number {
  const next = blocks.find(({ type, from }) => type === "heading" && from > heading.from);
  return Math.max(heading.to, trimmedEnd(lines, heading.from, next?.from ?? lines.length));
}

export interface Section {
  /** Written as `## name` if the file has no such heading. */
  name: string;
  /** Other ways that people write it. The name matches in any letter case. */
  pattern?: RegExp;
}

export function findSection(document: Document, { name, pattern }: Section): Block | undefined {
  const named = document.blocks.find(({ heading }) => heading.toLowerCase() === name.toLowerCase());
  return named ?? (pattern && findHeading(document, pattern));
}

export function appendToSection(document: Document, section: Section, text: string): Document {
  const heading = findSection(document, section);
  if (heading) return insertBlock(document, endOfSection(document, heading), text);
  return appendBlock(document, `## ${section.name}\n\n${text}`);
}

/** `text` with every line after the first indented, so that all of it stays inside an item or a field. */
export function hanging(text: string, indent: string): string {
  return text.replace(/(?:\r\n|\n|\r)(?=([^\r\n]?))/g, (_ending, next) => (next ? `\n${indent}` : "\n"));
}

/** A list item with its fields nested under it. Fields with no value are left out. */
export function formatItem(text: string, fields: Record<string, string | undefined> = {}): string {
  const nested = Object.entries(fields).flatMap(([name, value]) =>
    value ? `  - **${name}**: ${hanging(value, "    ")}` : [],
  );
  return [`- ${hanging(text, "  ")}`, ...nested].join("\n");
}

/** How a new field's line starts: like the entry's other fields, else as suits its first line. */
function fieldPrefix(document: Document, entry: Entry, name: string): string {
  const like = entry.fields.at(-1)?.prefix;
  if (like) return `${like.trimEnd().replace(/\p{L}[^*:]*?(?=\*\*|__| ?:)/u, () => name)} `;
  const first = document.lines[entry.from]?.visible ?? "";
  const bullet = first.match(/^[\s>]*(?:[-*+]|\d+[.)])\s+/)?.[0];
  if (bullet) return `${bullet.replace(/[^\s>]/g, " ")}- **${name}**: `;
  return first.startsWith("#") ? `**${name}**: ` : `${name}: `;
}

/** The entry that starts at the same line in an edited document. */
function entryAt(document: Document, from: number): Entry {
  const entry = [...document.entries, ...document.parts].find((each) => each.from === from);
  if (!entry) throw new Error(`An edit lost the entry at line ${from + 1}`);
  return entry;
}

/** After the last field, else after the entry's opening words: further down it could land in code or a nested entry. */
function placeOfNewField({ lines, literal }: Document, entry: Entry): number {
  const last = entry.fields.at(-1);
  if (last) return literal.has(last.to - 1) ? last.from : last.to;
  let at = entry.from + 1;
  while (at < entry.to && !literal.has(at) && !isBlank(lines[at]) && !isItem(lines[at]?.visible.trimStart() ?? ""))
    at++;
  return at;
}

function setField(document: Document, entry: Entry, name: string, value: string | null): Document {
  const field = entry.fields.find((each) => each.name === fieldName(name));
  if (value === null) return field ? replaceLines(document, field.from, field.to, "") : document;
  if (field?.value === value) return document;
  const prefix = field ? field.prefix.replace(/(?<=\S)$/, " ") : fieldPrefix(document, entry, name);
  const text = prefix + hanging(value, `${prefix.match(/^[\s>]*/)?.[0]}  `);
  if (field) return replaceLines(document, field.from, field.to, text);
  const at = placeOfNewField(document, entry);
  return replaceLines(document, at, at, text);
}

/** Sets each field in place. Null removes a field, and undefined leaves it alone. */
export function setFields(
  document: Document,
  entry: Entry,
  fields: Record<string, string | null | undefined>,
): { document: Document; entry: Entry } {
  let edited = document;
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) edited = setField(edited, entryAt(edited, entry.from), name, value);
  }
  return { document: edited, entry: entryAt(edited, entry.from) };
}
