// The library for scripts, published as `cpr-memory`.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { CprError } from "@cpr-memory/core/errors";
import { TODO } from "@cpr-memory/core/memory/spaces";
import { tasksIn } from "@cpr-memory/core/memory/tasks";
import { kindOf } from "@cpr-memory/core/search/filters";
import { workspaces } from "./kept-workspace.ts";
import { checkArguments } from "./library/arguments.ts";
import type { Memory } from "./library/memory.ts";
import { plugins, project } from "./services/base.ts";
import { recordEntry } from "./services/plugin-entries.ts";
import { memoryReader } from "./services/reader.ts";
import { recorder } from "./services/recorder.ts";
import { afterChanges } from "./worker/wake.ts";
import type { Workspace } from "./workspace.ts";

export type { DecisionDetails, Recorded } from "@cpr-memory/core/memory/recorder";
export type { Task } from "@cpr-memory/core/memory/tasks";
export type { SearchResult } from "@cpr-memory/core/search/results";
export type { Memory, SyncResult, TaskOptions } from "./library/memory.ts";
export { CprError };

type Methods = Omit<Memory, "root">;
type Operations = {
  [Name in keyof Methods]: (workspace: Workspace, ...values: Parameters<Methods[Name]>) => ReturnType<Methods[Name]>;
};

const warn = (message: string): void => process.emitWarning(message, "CprWarning");

const OPERATIONS: Operations = {
  remember: ({ use }, text, options) => use(recorder).remember(text, options),
  note: ({ use }, text, options) => use(recorder).note(text, options?.kind),
  decide: ({ use }, title, details) => use(recorder).decide(title, details),
  addTask: ({ use }, text, options) => use(recorder).addTask(text, options),
  updateTask: ({ use }, task, { status, ...details } = {}) => use(recorder).changeTask(task, status, details),
  async tasks(workspace, options) {
    const todo = await memoryReader(workspace, "fail").document(TODO);
    return tasksIn(todo).filter(({ status }) => options?.all || status !== "done");
  },
  record: (workspace, schema, text, options) => recordEntry(workspace, schema, text, options?.fields, options?.space),
  async brief(workspace, options) {
    const { composeBrief } = await import("./services/brief.ts");
    return (await composeBrief(workspace, options)).text;
  },
  async search(workspace, query, options) {
    const { searchMemory } = await import("./services/search.ts");
    const kinds = options?.kinds?.map((kind) => kindOf(kind, workspace.use(plugins).schemas.length > 0));
    const { results, problems } = await searchMemory(workspace, query, { ...options, kinds });
    problems.forEach(warn);
    return results;
  },
  async sync(workspace, options) {
    const { syncAll } = await import("./services/sync.ts");
    const { requireSynced } = await import("./services/sync-output.ts");
    const results = await syncAll(workspace, options);
    requireSynced(results);
    return results;
  },
};

/**
 * The memory of the project that `dir` lies in. It rejects with a `CprError` unless this user has approved the project,
 * with `cpr init` or `cpr trust`. `env` takes the place of `process.env`.
 */
export async function openProject(
  dir: string = ".",
  options: { env?: Record<string, string | undefined> } = {},
): Promise<Memory> {
  checkArguments("openProject", [dir, options]);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new CprError(`${dir} is not a folder.`);
  const open = workspaces(resolve(dir), options.env ?? process.env);
  const { use } = await open();
  use(plugins).problems.forEach(warn);

  const methods = Object.entries(OPERATIONS).map(([name, operation]) => [
    name,
    async (...values: unknown[]): Promise<unknown> => {
      checkArguments(name as keyof Methods, values);
      const workspace = await open();
      const result = await (operation as (...all: unknown[]) => unknown)(workspace, ...values);
      await afterChanges(workspace);
      return result;
    },
  ]);
  return { root: use(project).root, ...Object.fromEntries(methods) };
}
