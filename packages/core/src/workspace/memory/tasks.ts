import { type Document, type Entry, fieldOf } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { isAmong, namesIn, ownersOf } from "../../model/documents/owners.ts";
import { completedOn, type TaskStatus, taskStatus } from "../../model/documents/schemas/todo.ts";
import type { TaskDetails } from "../../model/edits/tasks.ts";

/** A task as `cpr todo list --json` gives it. */
export interface Task extends TaskDetails {
  id: string;
  title: string;
  status: TaskStatus;
  /** In TODO.md, counted from 1. */
  line: number;
  /** The id of the task that this one is nested in. */
  parent?: string;
  author?: string;
  started?: string;
  completed?: string;
}

export function isOwnedBy({ owner }: Task, me: string): boolean {
  return isAmong(me, namesIn(owner));
}

export function tasksIn({ entries }: Document): Task[] {
  const enclosing: Entry[] = [];
  return entries.map((entry) => {
    while ((enclosing.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= entry.from) enclosing.pop();
    const parent = enclosing.at(-1);
    enclosing.push(entry);
    return {
      id: idOf(entry),
      title: entry.title,
      status: taskStatus(entry),
      line: entry.from + 1,
      parent: parent && idOf(parent),
      author: entry.author,
      owner: ownersOf(entry).join(", ") || undefined,
      blockedBy: fieldOf(entry, "blocked by"),
      dependencies: fieldOf(entry, "dependencies"),
      impact: fieldOf(entry, "impact"),
      nextAction: fieldOf(entry, "next action"),
      notes: fieldOf(entry, "notes"),
      outcome: fieldOf(entry, "outcome"),
      learnings: fieldOf(entry, "learnings"),
      started: fieldOf(entry, "started"),
      completed: entry.checked ? completedOn(entry) : undefined,
    };
  });
}
