import {
  type Document,
  type Entry,
  normalise,
  offsetOf,
  parseDocument,
  sourceOf,
} from "../../model/documents/document.ts";
import { appendBlock, insertBlock } from "../../model/documents/edit.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { trimmedEnd } from "../../model/documents/lines.ts";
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

/** A label or a rule only frames the entries round it. */
const isFrame = ({ kind, text }: Entry): boolean =>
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

/**
 * Adds the parts of `incoming` that `existing` lacks, each under its own heading. Nothing of `existing` changes.
 * `archived` holds the ids of entries that were here once and have been tidied away.
 */
export function combine(
  existing: Document,
  incoming: Document,
  archived: ReadonlySet<string>,
): { document: Document; added: number } {
  const wordsOf = ({ kind, text, title, checked, section }: Entry): string =>
    kind === "task"
      ? normalise(title, checked)
      : `${existing.schema.name === "notes" ? section.at(-1) : ""} ${normalise(text)}`;
  const known = new Set([...existing.parts, ...existing.entries].flatMap((part) => [part.id, wordsOf(part)]));
  const isNew = (part: Entry): boolean =>
    !known.has(wordsOf(part)) && !(part.id && (known.has(part.id) || archived.has(part.id)));

  const sections: { heading?: Entry; parts: Entry[] }[] = [{ parts: [] }];
  for (const part of incoming.parts) {
    if (part.kind === "heading") sections.push({ heading: part, parts: [] });
    else if (isFrame(part) || isNew(part)) sections.at(-1)?.parts.push(part);
  }
  let document = existing;
  let added = 0;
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
    added += kept.filter((part) => !isFrame(part)).length;
  }
  return { document, added };
}
