import type { Document } from "../documents/document.ts";
import { removeLines, replaceText } from "../documents/edit.ts";
import type { Span } from "../documents/schema.ts";
import { taskStatus } from "../documents/schemas/todo.ts";
import { unmarked } from "../merge/marks.ts";
import { moveToSection } from "./tasks.ts";

/** Leaves one of a conflict's versions, without its mark. They shared a section, which may not suit a task's status. */
export function settle(document: Document, versions: Span[], kept: Span): Document {
  const without = (edited: Document, spans: Span[]): Document => spans.reduceRight(removeLines, edited);
  const alone = without(
    replaceText(document, kept.from, unmarked),
    versions.filter(({ from }) => from > kept.from),
  );
  const settled = without(
    alone,
    versions.filter(({ from }) => from < kept.from),
  );
  const line = kept.from - (alone.lines.length - settled.lines.length);
  const task = settled.entries.find(({ kind, from }) => kind === "task" && from === line);
  return task ? moveToSection(settled, task, taskStatus(task)) : settled;
}
