import type { Corrected } from "../../features/correct/replies.ts";
import type { SearchResult } from "../../features/search/results.ts";
import type { SyncReport } from "../../features/sync/report.ts";
import type { NoteKind } from "../../model/documents/schemas/notes.ts";
import type { TaskStatus } from "../../model/documents/schemas/todo.ts";
import type { TaskDetails } from "../../model/edits/tasks.ts";
import type { Space } from "../../model/spaces.ts";
import type { DecisionDetails, Recorded } from "../../workspace/memory/recorder.ts";
import type { Task } from "../../workspace/memory/tasks.ts";

export interface TaskOptions extends TaskDetails {
  status?: TaskStatus;
}

/** One space's part of a sync, as `cpr sync --json` gives it. */
export interface SyncResult extends SyncReport {
  space: Space;
  /** Without credentials. */
  remote: string;
  /** Why the space was left out. */
  paused: string | null;
  /** Why the sync did not finish. */
  error: string | null;
}

/** One project's memory. Each call does what the command of the same name does, and needs no closing. */
export interface Memory {
  /** The folder that holds `.cprrc`. */
  readonly root: string;
  remember(
    text: string,
    options?: { space?: Space; topic?: string; pin?: boolean; supersedes?: string },
  ): Promise<Recorded>;
  /** `target` is the id of an entry or a lesson, or some of its words. */
  forget(target: string): Promise<Corrected>;
  /** Brings back what was forgotten, or the words before an edit. */
  undoForget(target: string): Promise<Corrected>;
  edit(target: string, text: string): Promise<Corrected>;
  dropTask(task: string): Promise<Corrected>;
  note(text: string, options?: { kind?: NoteKind }): Promise<Recorded>;
  decide(title: string, details?: DecisionDetails): Promise<Recorded>;
  addTask(text: string, options?: TaskOptions): Promise<Recorded>;
  /** `task` is an id, or the task's text or a part of it. */
  updateTask(task: string, change: TaskOptions): Promise<Recorded>;
  /** The open tasks, or with `all` the completed ones too. */
  tasks(options?: { all?: boolean }): Promise<Task[]>;
  /** Adds an entry to the file of a plugin's schema. */
  record(
    schema: string,
    text: string,
    options?: { fields?: Record<string, string>; space?: "shared" | "private" },
  ): Promise<Recorded>;
  /** What `cpr resume` prints. It includes private memory. */
  brief(options?: { budget?: number; topic?: string; full?: boolean }): Promise<string>;
  /** Best first. While a large store is first indexed the list has `partial`, unless it is told to `wait`. */
  search(
    query: string,
    options?: { limit?: number; kinds?: string[]; author?: string; wait?: boolean },
  ): Promise<SearchResult[] & { partial?: { indexed: number; total: number } }>;
  /** Rejects if a space failed or is paused, once the others are synced. Conflicts are in the result. */
  sync(options?: { pull?: boolean; dryRun?: boolean }): Promise<SyncResult[]>;
}
