import {
  type Document,
  type Entry,
  fieldOf,
  normalise,
  offsetOf,
  parseDocument,
  sourceOf,
} from "../../model/documents/document.ts";
import { appendBlock, formatItem, insertBlock, setFields } from "../../model/documents/edit.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { trimmedEnd } from "../../model/documents/lines.ts";
import { supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { labelOf } from "../../model/documents/schemas/notes.ts";
import { formatStamp } from "../../model/documents/stamp.ts";

/** Gives each entry an id that derives from its words, so that two machines that import it agree. */
export function withIds(document: Document, path: string): Document {
  if (document.schema.tier === "L3") return document;
  const taken = new Map<string, number>();
  let text = "";
  let at = 0;
  for (const { id, key, kind, from, text: words, section } of document.entries) {
    // A comment would break the first line of a table or of code.
    if (id || !/^(?:\s*(?:[-*+]|\d+[.)]) +(?!```|~~~)\S|#|\[\d)/.test(words)) continue;
    const name = [path, kind, kind === "task" ? "" : section.slice(1).join("/"), key].join("\n");
    taken.set(name, (taken.get(name) ?? 0) + 1);
    const end = offsetOf(document, from) + (document.lines[from]?.text.trimEnd().length ?? 0);
    text += `${document.source.slice(at, end)} ${formatStamp({ id: derivedId(`${name}\n${taken.get(name)}`) })}`;
    at = end;
  }
  return parseDocument(document.schema, text + document.source.slice(at));
}

/** A row cannot take an id or a field, or be added without its table, so each becomes a task or a decision of its own. */
export function withoutTables(document: Document): Document {
  let text = document.source;
  for (const table of document.blocks.filter(({ type }) => type === "table").reverse()) {
    const rows = document.entries.filter(({ from }) => from > table.from && from < table.to);
    if (rows.length === 0 || rows.length < table.to - table.from - 2) continue;
    const entries = rows.map(({ kind, title, checked, implied }) => {
      const fields = Object.entries(implied?.fields ?? {}).map(([name, value]) => [
        name.replace(/^./, (first) => first.toUpperCase()),
        value,
      ]);
      return formatItem(kind === "task" ? `[${checked ? "x" : " "}] ${title}` : title, Object.fromEntries(fields));
    });
    text = `${text.slice(0, offsetOf(document, table.from))}${entries.join("\n")}\n${text.slice(offsetOf(document, table.to))}`;
  }
  return text === document.source ? document : parseDocument(document.schema, text);
}

/** What the ledger knows a part by. It changes with any of its words. */
export function markOf(path: string, { text }: Entry): string {
  return derivedId(`${path}\n${normalise(text)}`, 10);
}

/** A label or a rule only frames the entries round it. */
export const isFrame = ({ kind, text }: Entry): boolean =>
  kind === "text" && (labelOf(text)?.rest === "" || /^\W*$/.test(text));

/** Headings match by their path, apart from the file's title. */
function placeOf(part: Entry): string {
  const isTitle = part.kind === "heading" && part.text.startsWith("# ");
  return isTitle ? "" : normalise([...part.section.slice(1), part.title].join("/"));
}

function addUnder(document: Document, heading: Entry | undefined, body: string): Document {
  const headings = document.parts.filter(({ kind }) => kind === "heading");
  const place = heading ? placeOf(heading) : "";
  const found = headings.find((each) => placeOf(each) === place);
  if (!found) return appendBlock(document, heading && place ? `${heading.text}\n\n${body}` : body);
  const next = headings.find(({ from }) => from > found.from);
  const end = trimmedEnd(document.lines, found.from, next?.from ?? document.lines.length);
  return insertBlock(document, Math.max(found.to, end), body);
}

/** Marks the decisions that are in force here, and that their source has since withdrawn. */
function withWithdrawals(existing: Document, incoming: Document): { document: Document; changed: Entry[] } {
  const over = supersededAmong(existing.entries);
  const withdrawn = [...supersededAmong(incoming.entries)].filter(({ kind, id }) => kind === "decision" && id);
  const changed: Entry[] = [];
  let document = existing;
  for (const entry of existing.entries.toReversed()) {
    const source = over.has(entry) ? undefined : withdrawn.find(({ id }) => id === entry.id);
    if (!source) continue;
    const fields = { Status: fieldOf(source, "status"), "Superseded By": fieldOf(source, "superseded by") };
    const edited = setFields(document, entry, fields).document;
    if (edited !== document) changed.push(source);
    document = edited;
  }
  return { document, changed };
}

/**
 * Adds the parts of `incoming` that `existing` lacks, each under its own heading. Only a decision's status changes there.
 * `wasHere` says whether a part was here once, and has been tidied away or deleted.
 */
export function combine(
  existing: Document,
  incoming: Document,
  wasHere: (part: Entry) => boolean,
): { document: Document; added: Entry[] } {
  const wordsOf = ({ kind, text, title, checked, section }: Entry): string =>
    kind === "task"
      ? normalise(title, checked)
      : `${existing.schema.name === "notes" ? section.at(-1) : ""} ${normalise(text)}`;
  const known = new Set([...existing.parts, ...existing.entries].flatMap((part) => [part.id, wordsOf(part)]));
  const isNew = (part: Entry): boolean =>
    !known.has(wordsOf(part)) && !(part.id && known.has(part.id)) && !wasHere(part);

  const sections: { heading?: Entry; parts: Entry[] }[] = [{ parts: [] }];
  for (const part of incoming.parts) {
    if (part.kind === "heading") sections.push({ heading: part, parts: [] });
    else if (isFrame(part) || isNew(part)) sections.at(-1)?.parts.push(part);
  }
  let { document, changed: added } = withWithdrawals(existing, incoming);
  for (const [index, { heading, parts }] of sections.entries()) {
    const kept = parts.filter(
      (part, at) => !isFrame(part) || (labelOf(part.text) && parts[at + 1] && !isFrame(parts[at + 1] as Entry)),
    );
    const leadsOn = sections
      .slice(index + 1)
      .some((later) => later.heading?.section.at(-1) === heading?.title && later.parts.some((part) => !isFrame(part)));
    if (kept.length === 0) {
      const missing =
        heading &&
        placeOf(heading) &&
        !document.parts.some((part) => part.kind === "heading" && placeOf(part) === placeOf(heading));
      if (missing && leadsOn) document = appendBlock(document, heading.text);
      continue;
    }
    const lines = kept.map(
      (part, at) => `${at > 0 && kept[at - 1]?.to !== part.from ? "\n" : ""}${sourceOf(incoming, part).trimEnd()}`,
    );
    document = addUnder(document, heading, lines.join("\n"));
    added.push(...kept.filter((part) => !isFrame(part)));
  }
  return { document, added };
}
