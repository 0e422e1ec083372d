import * as z from "zod";
import { UsageError } from "../../base/errors.ts";
import { MAX_LIMIT } from "../../features/search/memory-search.ts";
import { NOTE_LABELS, type NoteKind } from "../../model/documents/schemas/notes.ts";
import { TASK_STATUSES } from "../../model/documents/schemas/todo.ts";
import { MIN_BUDGET } from "../../model/settings.ts";
import { SPACES } from "../../model/spaces.ts";
import type { Memory } from "./memory.ts";

type Method = Exclude<keyof Memory, "root"> | "openProject";

const text = z.string();
const flag = z.boolean();
// Strict, because a misspelt `space` would send private text to the team.
const options = (shape: z.ZodRawShape): z.ZodType => z.strictObject(shape).partial().optional();

const task = options({
  status: z.enum(TASK_STATUSES),
  owner: text,
  blockedBy: text,
  dependencies: text,
  impact: text,
  nextAction: text,
  notes: text,
  outcome: text,
  learnings: text,
});

const ARGUMENTS: Record<Method, Record<string, z.ZodType>> = {
  openProject: { dir: text, options: options({ env: z.custom((env) => typeof env === "object" && env !== null) }) },
  remember: { text, options: options({ space: z.enum(SPACES), topic: text, pin: flag, supersedes: text }) },
  forget: { target: text },
  undoForget: { target: text },
  edit: { target: text, text },
  dropTask: { task: text },
  note: { text, options: options({ kind: z.enum(Object.keys(NOTE_LABELS) as NoteKind[]) }) },
  decide: {
    title: text,
    details: options({
      why: text,
      alternatives: text,
      impact: text,
      consequences: text,
      tags: text,
      supersedes: z.array(text),
    }),
  },
  addTask: { text, options: task },
  updateTask: { task: text, change: task },
  tasks: { options: options({ all: flag }) },
  record: {
    schema: text,
    text,
    options: options({ fields: z.record(text, text), space: z.enum(["shared", "private"]) }),
  },
  brief: { options: options({ budget: z.int().min(MIN_BUDGET), topic: text, full: flag }) },
  search: {
    query: text,
    options: options({ limit: z.int().min(1).max(MAX_LIMIT), kinds: z.array(text), author: text, wait: flag }),
  },
  sync: { options: options({ pull: flag, dryRun: flag }) },
};

/** A script may be plain JavaScript, where nothing else checks what it passes. */
export function checkArguments(method: Method, values: unknown[]): void {
  for (const [index, [name, schema]] of Object.entries(ARGUMENTS[method]).entries()) {
    const [issue] = schema.safeParse(values[index]).error?.issues ?? [];
    if (issue) throw new UsageError(`${method}(): ${[name, ...issue.path].join(".")}: ${issue.message}`);
  }
}
