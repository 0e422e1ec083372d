import type { Document } from "../../model/documents/document.ts";
import { appendBlock } from "../../model/documents/edit.ts";
import { outlineOf } from "../../model/documents/outline.ts";
import { type FileRef, NOTES, SCRATCHPAD, TODO } from "../../model/spaces.ts";
import { textOf, withoutRanges } from "../../workspace/archive/moves.ts";
import { leftOpen, withoutHeadings } from "../../workspace/archive/supplied.ts";
import type { Obstacle } from "../../workspace/archive/unmovable.ts";
import { type ArchiveKind, archiveFile } from "../../workspace/archive/vault.ts";
import { templateFor } from "../../workspace/memory/templates.ts";
import { type Due, oldNotes, oldTasks, scratchParts } from "./due.ts";

export const SCRATCHPAD_FATES = ["archive", "notes", "keep"] as const;

export interface TidyOptions {
  days: number;
  keepCompleted: number;
  scratchpad: (typeof SCRATCHPAD_FATES)[number];
}

export interface Source {
  document: Document;
  obstacle: Obstacle;
}

export interface Move {
  kind: ArchiveKind;
  title: string;
  source: FileRef;
  archive: FileRef;
  text: string;
}

export interface TidyPlan {
  moves: Move[];
  /** The scratchpad's text as it goes into NOTES.md, where the team sees it. */
  shared: string | undefined;
  held: { file: FileRef; line: number; reason: string }[];
  /** The live files afterwards, in the order to write them: the scratchpad is cleared last. */
  writes: { file: FileRef; text: string }[];
}

/** Parts that follow each other, with the blank lines between them as they were. */
function joinedText(document: Document, parts: Due[]): string {
  const gap = (index: number): string => (parts[index - 1]?.to === parts[index]?.from ? "\n" : "\n\n");
  return parts.map((part, index) => (index === 0 ? "" : gap(index)) + textOf(document, part)).join("");
}

/** The scratchpad as a section of NOTES.md. Its date lets it age out like any other note. */
function withScratchpad(notes: Document, text: string, today: string): Document {
  const present = `\n${textOf(notes, { from: 0, to: notes.lines.length })}\n`.includes(`\n${text}\n`);
  return present ? notes : appendBlock(notes, `## Scratchpad ${today}\n\n${text}`);
}

export function planTidy(
  sources: Record<"notes" | "tasks" | "scratchpad", Source>,
  { days, keepCompleted, scratchpad: fate }: TidyOptions,
  today: string,
): TidyPlan {
  const plan: TidyPlan = { moves: [], shared: undefined, held: [], writes: [] };
  const movable = (file: FileRef, { obstacle }: Source, due: Due[]): Due[] =>
    due.filter((each) => {
      const reason = obstacle(each);
      if (reason) plan.held.push({ file, line: each.from + 1, reason });
      return !reason;
    });
  const move = (kind: ArchiveKind, source: FileRef, { title, day }: Pick<Due, "title" | "day">, text: string): void => {
    plan.moves.push({ kind, title, source, archive: archiveFile(source.space, kind, day), text });
  };
  const archived = (kind: "notes" | "tasks", file: FileRef, due: Due[]): Document => {
    const { document } = sources[kind];
    const moving = movable(file, sources[kind], due);
    for (const each of moving) move(kind, file, each, textOf(document, each));
    return withoutRanges(document, moving);
  };

  let notes = archived("notes", NOTES, oldNotes(sources.notes.document, today, days));
  const tasks = archived("tasks", TODO, oldTasks(sources.tasks.document, keepCompleted));
  const pad = sources.scratchpad.document;
  const parts = fate === "keep" ? [] : movable(SCRATCHPAD, sources.scratchpad, scratchParts(pad));
  if (parts.length > 0) {
    const text = joinedText(pad, parts);
    // Also when it goes to NOTES.md, where its headings become bold lines.
    move("scratchpad", SCRATCHPAD, { title: "Scratchpad", day: parts[0]?.day }, text);
    if (fate === "notes") {
      const flat = withoutHeadings(outlineOf(text));
      plan.shared = leftOpen(flat) ? flat.replace(/^/gm, "> ") : flat;
      notes = withScratchpad(notes, plan.shared, today);
    }
  }

  if (notes !== sources.notes.document) plan.writes.push({ file: NOTES, text: notes.source });
  if (tasks !== sources.tasks.document) plan.writes.push({ file: TODO, text: tasks.source });
  if (parts.length > 0) {
    const { source } = withoutRanges(pad, parts);
    plan.writes.push({ file: SCRATCHPAD, text: source.trim() ? source : templateFor(SCRATCHPAD) });
  }
  return plan;
}
