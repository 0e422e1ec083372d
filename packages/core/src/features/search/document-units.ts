import { shorten } from "../../base/wording.ts";
import { type Document, type Entry, fieldOf } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { noteDay } from "../../model/documents/schemas/notes.ts";
import { withoutMarks } from "../../model/documents/stamp.ts";
import type { Unit, Zone } from "../../ports/search-index.ts";
import { parseEvent } from "../../workspace/memory/event.ts";
import { nameOf, type SearchedFile } from "./areas.ts";
import { mentionedFiles } from "./mentions.ts";
import { pieces, WEIGHTS } from "./weights.ts";

const MAX_TITLE = 120;

/** An entry, or the plain Markdown from one heading or entry to the next. */
interface Run {
  first: Entry;
  to: number;
  isEntry: boolean;
}

function runsOf({ parts }: Document, template: string): Run[] {
  const runs: Run[] = [];
  for (const [index, part] of parts.entries()) {
    const isEntry = part.id !== undefined || (part.kind !== "text" && part.kind !== "heading");
    // A heading is found through what lies under it, and a template's words are nobody's memory.
    const onlyHeads =
      part.kind === "heading" && parts[index + 1]?.kind !== "text" && parts[index + 1]?.section.at(-1) === part.title;
    if (!isEntry && (onlyHeads || /^[-*_\s]*$/.test(part.text) || template.includes(part.text))) continue;
    const last = runs.at(-1);
    const continues = !isEntry && part.kind === "text" && last && !last.isEntry && last.to === parts[index - 1]?.to;
    if (continues && last.first.author === part.author) last.to = part.to;
    else runs.push({ first: part, to: part.to, isEntry });
  }
  return runs;
}

function dayOfEntry(entry: Entry): string | undefined {
  const written =
    decisionOf(entry).time ?? fieldOf(entry, "completed") ?? fieldOf(entry, "date", "last used", "started");
  return written?.match(/\d{4}-\d\d-\d\d/)?.[0] ?? noteDay(entry);
}

/** The units of any file but a session's. `plainKind` is the kind of the text that its schema does not recognise. */
export function documentUnits(file: SearchedFile, document: Document, plainKind: string, template: string): Unit[] {
  const { name, tier } = document.schema;
  const lines = document.lines.map(({ text }) => withoutMarks(text));
  const superseded = supersededAmong(document.entries.filter(({ kind }) => kind === "decision"));
  const subject =
    file.path.includes("/") && tier !== "L3" ? (file.path.split("/").at(-1) ?? "").replace(/\.\w+$/, "") : "";

  return runsOf(document, template).flatMap(({ first, to, isEntry }) => {
    const event = first.kind === "event" ? parseEvent(first.text) : undefined;
    const isKnown = first.kind !== "text" && first.kind !== "heading" && name !== "topic";
    const inVault = first.kind === "event" ? WEIGHTS.event : WEIGHTS.archive;
    const standing: Omit<Zone, "line"> = superseded.has(first)
      ? { weight: WEIGHTS.superseded, mark: "superseded" }
      : { weight: tier === "L3" ? inVault : isEntry ? WEIGHTS.entry : WEIGHTS.prose };
    const title = event
      ? `${event.action}: ${event.text}`
      : first.kind === "decision"
        ? decisionOf(first).title
        : first.title;
    const stated = fieldOf(first, "author", "authors");
    return pieces(lines, first.from, to).map(([from, end]): Unit => {
      // An event's time, author and machine are filters. As words they would match every event.
      const text = event?.text ?? lines.slice(from, end).join("\n");
      return {
        group: `${nameOf(file)}:${first.from}`,
        id: isEntry ? idOf(first) : undefined,
        kind: isKnown ? first.kind : plainKind,
        level: tier,
        title: shorten(title || file.path, MAX_TITLE),
        context: event ? event.action : [subject, ...first.section].join(" "),
        line: from + 1,
        text,
        zones: [{ ...standing, line: from + 1 }],
        author: event?.author ?? (first.id ? (first.author ?? stated) : (stated ?? first.author)),
        day: event?.time.slice(0, 10) ?? dayOfEntry(first),
        files: mentionedFiles(text),
      };
    });
  });
}
