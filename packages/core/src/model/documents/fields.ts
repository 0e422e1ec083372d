import { trimmedEnd } from "./lines.ts";
import type { Outline } from "./outline.ts";
import { withoutMarks } from "./stamp.ts";

export interface Field {
  /** Lower case, with single spaces between words. */
  name: string;
  /** With its continuation lines. */
  value: string;
  /** Lines, counted from 0, with `to` exclusive. */
  from: number;
  to: number;
  /** The first line up to the value, as written: indent, bullet and name. */
  prefix: string;
}

const BOLD = /^([\s>]*)(?:[-*+]\s+)?(\*\*|__)([^*_:\n]{1,40})(?:\2\s?:|:\2)\s*/;
const PLAIN = /^([\s>]*)(?:[-*+]\s+)?()(\p{L}[\p{L}\s_-]{0,39}):(?:\s+|$)/u;

export function fieldName(written: string): string {
  return written
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

/** Reads `**Name**: value`, `**Name:** value`, or `Name: value` for a name in `known`, with or without a bullet. */
export function parseField(
  line: string,
  known: ReadonlySet<string>,
): { name: string; prefix: string; indent: number } | undefined {
  const bold = BOLD.exec(line);
  const [prefix, indent, , written] = bold ?? PLAIN.exec(line) ?? [];
  if (!prefix || !written) return undefined;
  const name = fieldName(written);
  return bold || known.has(name) ? { name, prefix, indent: indent?.length ?? 0 } : undefined;
}

/** The fields among `own`, an entry's lines below its first, less those of entries nested in it. */
export function findFields({ lines, literal }: Outline, own: number[], known: ReadonlySet<string>): Field[] {
  const fields: Field[] = [];
  let depth = Number.POSITIVE_INFINITY;
  let current: Field | undefined;
  for (const index of own) {
    const text = lines[index]?.visible ?? "";
    const start = literal.has(index) ? undefined : parseField(text, known);
    if (start && start.indent <= depth) {
      depth = start.indent;
      current = { name: start.name, value: "", from: index, to: index + 1, prefix: start.prefix };
      fields.push(current);
    } else if (current?.to === index && !isSiblingBullet(text, current.prefix, depth)) {
      current.to++;
    }
  }
  for (const field of fields) {
    field.to = trimmedEnd(lines, field.from, field.to);
    const [first = "", ...rest] = lines.slice(field.from, field.to).map((line) => line.visible);
    field.value = withoutMarks(
      [first.slice(field.prefix.length), ...rest.map((line) => line.trim())].join("\n"),
    ).trim();
  }
  return fields;
}

/** Beside a field that is itself a bullet, another bullet is a note of the entry, not more of the value. */
function isSiblingBullet(line: string, prefix: string, depth: number): boolean {
  const bullet = /^(\s*)(?:[-*+]|\d+[.)])\s/;
  return bullet.test(prefix) && (bullet.exec(line)?.[1]?.length ?? Number.POSITIVE_INFINITY) <= depth;
}
