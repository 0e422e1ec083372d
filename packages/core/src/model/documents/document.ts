import { type Field, fieldName, findFields } from "./fields.ts";
import { isBlank } from "./lines.ts";
import { type Outline, outlineOf } from "./outline.ts";
import type { DocumentSchema, Span } from "./schema.ts";
import { CONFLICT_MARK, findStamp, withoutMarks } from "./stamp.ts";

export type { Field };

export interface Entry extends Span {
  /** Only entries that cpr wrote have these. */
  id?: string;
  author?: string;
  /** What the entry is known by: its id, else its normalised first line, whatever its section. */
  key: string;
  /** The first line without its bullet, checkbox, heading mark or stamp. */
  title: string;
  /** All its lines, joined by `\n`, without stamps or colour codes. */
  text: string;
  /** The headings above it, outermost first. */
  section: string[];
  fields: Field[];
  /** Undefined without a checkbox. */
  checked?: boolean;
  conflicted: boolean;
}

export interface Document extends Outline {
  schema: DocumentSchema;
  source: string;
  /** What the schema recognised, nested entries included, in file order. */
  entries: Entry[];
  /**
   * The whole file in order, without overlap: outermost entries, and between them parts of kind `heading` or `text`.
   * Only blank lines lie outside a part.
   */
  parts: Entry[];
}

const LEAD = /^[\s>]*(?:#{1,6}\s+|(?:[-*+]|\d{1,9}[.)])(?:\s+|$))?(?:\[([\sxX]?)\](?:\s+|$))?/;
const COMPLETED = /\((?:completed:? ?)?\d{4}-\d\d-\d\d\)$/;

/** Ticking a task or dating its completion leaves this unchanged. */
export function normalise(title: string, checked = false): string {
  // Single spaces are passed over: replacing each with itself took a third of the time to parse a file.
  const plain = title
    .normalize("NFC")
    .toLowerCase()
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
  return checked ? plain.replace(COMPLETED, "").trim() : plain;
}

function toEntry(outline: Outline, span: Span, nested: Span[], section: string[], known: Set<string>): Entry {
  const own: number[] = [];
  let line = span.from;
  for (const inner of [...nested, { from: span.to, to: span.to }]) {
    for (; line < inner.from; line++) own.push(line);
    line = Math.max(line, inner.to);
  }
  const written = own
    .filter((index) => index === span.from || !outline.literal.has(index))
    .map((index) => outline.lines[index]?.visible ?? "");
  const stamp = written.map(findStamp).find(Boolean);
  const text = withoutMarks(
    outline.lines
      .slice(span.from, span.to)
      .map((each) => each.visible)
      .join("\n"),
  );
  const first = text.split("\n", 1)[0] ?? "";
  const [lead = "", box] = LEAD.exec(first) ?? [];
  const title = span.implied?.title ?? first.slice(lead.length).trim();
  const checked = box === undefined ? span.implied?.checked : box.toLowerCase() === "x";
  // Spreading these two took longer than all the rest of parsing.
  return Object.assign({}, span, stamp, {
    key: stamp?.id ?? normalise(title, checked),
    title,
    text,
    section,
    fields: findFields(outline, own.slice(1), known),
    checked,
    conflicted: written.some((each) => each.includes(CONFLICT_MARK)),
  });
}

/** Spans for whatever the entries leave over, cut at block boundaries. */
function plainSpans({ blocks, lines }: Outline, entries: Span[]): Span[] {
  const taken = new Uint8Array(lines.length);
  for (const { from, to } of entries) taken.fill(1, from, to);
  const spans: Span[] = [];
  const claim = (kind: string, from: number, to: number): void => {
    let open: Span | undefined;
    for (let line = from; line < to; line++) {
      if (taken[line]) open = undefined;
      else if (isBlank(lines[line])) continue;
      else if (open) open.to = line + 1;
      else {
        open = { kind, from: line, to: line + 1 };
        spans.push(open);
      }
    }
    taken.fill(1, from, to);
  };
  for (const { type, from, to } of blocks) claim(type === "heading" ? "heading" : "text", from, to);
  // Markdown nested too deeply to parse.
  claim("text", 0, lines.length);
  return spans;
}

const inFileOrder = (a: Span, b: Span): number => a.from - b.from || b.to - a.to;

export function parseDocument(
  schema: DocumentSchema,
  source: string,
  outline: Outline = outlineOf(source, schema.opener),
): Document {
  const known = new Set(schema.fields?.map(fieldName));
  const sections: string[][] = [];
  for (const { from, to, section } of outline.blocks) for (let line = from; line < to; line++) sections[line] = section;
  const entryAt = (span: Span, nested: Span[]): Entry =>
    toEntry(outline, span, nested, sections[span.from] ?? [], known);

  const spans = schema.split(outline).sort(inFileOrder);
  const entries = spans.map((span, index) => {
    let after = index + 1;
    while ((spans[after]?.from ?? span.to) < span.to) after++;
    return entryAt(span, spans.slice(index + 1, after));
  });
  let reached = 0;
  const outermost = entries.filter(({ from, to }) => {
    if (from < reached) return false;
    reached = to;
    return true;
  });
  const plain = plainSpans(outline, outermost).map((span) => entryAt(span, []));
  return { ...outline, schema, source, entries, parts: [...outermost, ...plain].sort(inFileOrder) };
}

/** The exact text of a span's lines, endings included. */
export function sourceOf(document: Document, { from, to }: Pick<Span, "from" | "to">): string {
  return document.source.slice(offsetOf(document, from), offsetOf(document, to));
}

/** Where a line starts. The line after the last starts at the end of the file. */
export function offsetOf({ lines, source }: Document, line: number): number {
  return lines[line]?.start ?? source.length;
}

/** The value of the first of these fields that the entry has. */
export function fieldOf(entry: Entry, ...names: string[]): string | undefined {
  const wanted = names.map(fieldName);
  const written = entry.fields.find(({ name }) => wanted.includes(name))?.value;
  return written ?? wanted.map((name) => entry.implied?.fields?.[name]).find(Boolean);
}
