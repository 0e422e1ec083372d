import { type Entry, fieldOf } from "../document.ts";
import type { Section } from "../edit.ts";
import type { Block, Outline } from "../outline.ts";
import type { DocumentSchema, Span } from "../schema.ts";
import { contentBlocks, spanOf } from "../split.ts";
import { boxlessTasks } from "./boxless-tasks.ts";

export const TASK_STATUSES = ["in-progress", "blocked", "pending", "done"] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];

const CURRENT: Section = { name: "Current Tasks", pattern: /^\W*(?:current|active|open)(?: tasks)?\W*$/i };
const BLOCKED: Section = { name: "Blocked Tasks", pattern: /^\W*blocked(?: tasks)?\W*$/i };
const COMPLETED: Section = { name: "Completed", pattern: /^\W*(?:completed?|done)(?: tasks)?\W*$/i };

export const TASK_SECTIONS: Record<TaskStatus, Section> = {
  pending: CURRENT,
  "in-progress": CURRENT,
  blocked: BLOCKED,
  done: COMPLETED,
};

/** Up to and including the checkbox. */
export const CHECKBOX: RegExp = /^[\s>]*(?:[-*+]|\d+[.)])\s+\[[\sxX]?\](?=\s+\S)/;
/** The box as it is stored, where its mark may have colour codes around it. */
const STORED_BOX = /(?<![^\P{Cc}\t])\[((?:\p{Cc}[[(][\d;]*[A-Za-z])*)[\sxX]?((?:\p{Cc}[[(][\d;]*[A-Za-z])*)\]/u;

/** A task's first line, with its box ticked or cleared. */
export function withTick(line: string, ticked: boolean): string {
  return line.replace(STORED_BOX, `[$1${ticked ? "x" : " "}$2]`);
}

function taskSpans(outline: Outline, blocks: Block[] = contentBlocks(outline)): Span[] {
  return blocks.flatMap((block) => {
    const isTask = block.type === "item" && CHECKBOX.test(outline.lines[block.from]?.visible ?? "");
    return [...(isTask ? [spanOf(block, "task")] : []), ...taskSpans(outline, block.children)];
  });
}

function writtenStatus(entry: Entry): TaskStatus | undefined {
  const status = fieldOf(entry, "status")?.toLowerCase() ?? "";
  if (/^\W*(?:in[ _-]?progress|started|doing|active|wip)\b/.test(status)) return "in-progress";
  if (/^\W*(?:blocked|waiting|on hold)\b/.test(status)) return "blocked";
  if (/^\W*(?:done|completed?|finished)\b/.test(status)) return "done";
  return /^\W*(?:pending|to ?do|open|not started)\b/.test(status) ? "pending" : undefined;
}

export function taskStatus(entry: Entry): TaskStatus {
  if (entry.checked) return "done";
  const written = writtenStatus(entry);
  if (written) return written;
  const blocker = fieldOf(entry, "blocked by");
  if (blocker && !/^none\W*$/i.test(blocker)) return "blocked";
  if (entry.section.some((heading) => BLOCKED.pattern?.test(heading))) return "blocked";
  return entry.section.some((heading) => /\bin[ -]progress\b|^\W*doing\W*$/i.test(heading)) ? "in-progress" : "pending";
}

/** The day that a task was completed, if it says. */
export function completedOn(entry: Entry): string | undefined {
  return (fieldOf(entry, "completed") ?? entry.title.match(/\([^()]*\)$/)?.[0])?.match(/\d{4}-\d\d-\d\d/)?.[0];
}

export const todoSchema: DocumentSchema = {
  name: "todo",
  paths: ["TODO.md"],
  tier: "L2",
  fields: [
    "Status",
    "Owner",
    "Assignee",
    "Blocked By",
    "Dependencies",
    "Started",
    "Notes",
    "Impact",
    "Next Action",
    "Outcome",
    "Learnings",
    "Completed",
  ],
  split: (outline) => [
    ...taskSpans(outline),
    ...boxlessTasks(outline, (block) => taskSpans(outline, [block]).length > 0),
  ],
  lint: (entry) =>
    fieldOf(entry, "status") && !writtenStatus(entry) ? [`its status is not one of ${TASK_STATUSES.join(", ")}`] : [],
};
