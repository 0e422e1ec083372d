import { CprError } from "../../base/errors.ts";
import { type Document, type Entry, fieldOf, sourceOf } from "../documents/document.ts";
import {
  appendToSection,
  endOfSection,
  findSection,
  formatItem,
  insertBlock,
  removeLines,
  replaceText,
  setFields,
} from "../documents/edit.ts";
import { isAmong, namesIn, ownerName, ownersOf } from "../documents/owners.ts";
import { TASK_SECTIONS, type TaskStatus, taskStatus, withTick } from "../documents/schemas/todo.ts";
import { type Stamp, stamped } from "../documents/stamp.ts";
import { isRow } from "../documents/table.ts";

export interface TaskDetails {
  /** Who has it. Several are joined by commas, and "none" is nobody. */
  owner?: string;
  blockedBy?: string;
  dependencies?: string;
  impact?: string;
  nextAction?: string;
  notes?: string;
  outcome?: string;
  learnings?: string;
}

function detailFields(details: TaskDetails): Record<string, string | undefined> {
  return {
    "Blocked By": details.blockedBy,
    Dependencies: details.dependencies,
    Impact: details.impact,
    "Next Action": details.nextAction,
    Notes: details.notes,
    Outcome: details.outcome,
    Learnings: details.learnings,
  };
}

export interface TaskChange extends TaskDetails {
  status: TaskStatus;
  today: string;
  /** Who is starting it, and so has it from now on. */
  starter?: string;
}

/** Starting joins whoever is at work on it, and never takes it from them. Putting it back leaves it to anyone. */
function ownerAfter({ owner, starter, status }: TaskChange, task?: Entry): string | null | undefined {
  if (owner !== undefined) return namesIn(owner).join(", ") || null;
  if (!starter) return task && status === "pending" && taskStatus(task) !== "pending" ? null : undefined;
  const present = task && taskStatus(task) !== "done" ? ownersOf(task) : [];
  return isAmong(starter, present) ? undefined : [...present, ownerName(starter)].join(", ");
}

/** In a file without cpr's sections, a new task follows the last open one. */
function place(document: Document, status: TaskStatus, item: string): Document {
  const section = [TASK_SECTIONS[status], TASK_SECTIONS.pending].find((each) => findSection(document, each));
  if (section) return appendToSection(document, section, item);
  const lastOpen = document.parts.findLast(
    ({ kind, checked, text }) => kind === "task" && !checked && !/^[#|]/.test(text),
  );
  return lastOpen ? insertBlock(document, lastOpen.to, item) : appendToSection(document, TASK_SECTIONS.pending, item);
}

export function addTask(document: Document, title: string, change: TaskChange, stamp: Stamp): Document {
  const { status, today } = change;
  const item = formatItem(`[${status === "done" ? "x" : " "}] ${title}`, {
    Status: status === "pending" || status === "done" ? undefined : status,
    Owner: ownerAfter(change) ?? undefined,
    Started: status === "in-progress" ? today : undefined,
    Completed: status === "done" ? today : undefined,
    ...detailFields(change),
  });
  return place(document, status, stamped(item, stamp));
}

/** A task moves only between cpr's own sections. Under any other heading, or inside another task, it stays put. */
export function moveToSection(document: Document, task: Entry, status: TaskStatus): Document {
  const within = (each: TaskStatus): boolean => {
    const heading = findSection(document, TASK_SECTIONS[each]);
    return heading !== undefined && task.from > heading.from && task.from < endOfSection(document, heading);
  };
  const movable =
    document.parts.includes(task) &&
    !task.text.startsWith("#") &&
    (["pending", "blocked", "done"] as const).some(within);
  if (!movable || within(status) || !findSection(document, TASK_SECTIONS[status])) return document;
  const text = sourceOf(document, task).replace(/\r?\n$/, "");
  return appendToSection(removeLines(document, task), TASK_SECTIONS[status], text);
}

export function changeTask(document: Document, task: Entry, change: TaskChange): Document {
  const { status, today } = change;
  const done = status === "done";
  if (isRow(document, task)) {
    throw new CprError(`That task is a row of a table. Change it at line ${task.from + 1} of TODO.md.`);
  }
  // A task without a box has its status written down, so the list keeps its style.
  const boxless = task.implied !== undefined;
  const ticked =
    task.checked === done || boxless ? document : replaceText(document, task.from, (line) => withTick(line, done));
  const hasStatus = boxless || fieldOf(task, "status") !== undefined;
  const edited = setFields(ticked, task, {
    Status: hasStatus || status === "in-progress" || status === "blocked" ? status : undefined,
    [fieldOf(task, "assignee") === undefined ? "Owner" : "Assignee"]: ownerAfter(change, task),
    Started: status === "in-progress" && !fieldOf(task, "started") ? today : undefined,
    Completed: done ? (task.checked ? undefined : today) : null,
    ...detailFields(change),
    "Blocked By": status === "blocked" ? change.blockedBy : done ? undefined : null,
  });
  return moveToSection(edited.document, edited.entry, status);
}
