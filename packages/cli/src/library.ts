// The library for scripts, published as `cpr-memory`.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { checkArguments } from "@cpr-memory/core/app/library/arguments";
import type { Memory } from "@cpr-memory/core/app/library/memory";
import { corrector } from "@cpr-memory/core/features/correct";
import { kindOf, memorySearch, partialNote } from "@cpr-memory/core/features/search";
import { requireSynced } from "@cpr-memory/core/features/sync";
import { CprError, TODO } from "@cpr-memory/core/kit";
import {
  background,
  newReader,
  pluginEntries,
  plugins,
  project,
  recorder,
  tasksIn,
  type Workspace,
} from "@cpr-memory/core/workspace";
import { workspaces } from "./kept-workspace.ts";

export type { Memory, SyncResult, TaskOptions } from "@cpr-memory/core/app/library/memory";
export type { Corrected } from "@cpr-memory/core/features/correct";
export type { SearchResult } from "@cpr-memory/core/features/search";
export type { DecisionDetails, Recorded, Task } from "@cpr-memory/core/workspace";
export { CprError };

type Methods = Omit<Memory, "root">;
type Operations = {
  [Name in keyof Methods]: (workspace: Workspace, ...values: Parameters<Methods[Name]>) => ReturnType<Methods[Name]>;
};

const warn = (message: string): void => process.emitWarning(message, "CprWarning");

const OPERATIONS: Operations = {
  remember: (workspace, text, options) => workspace.get(corrector).remember(text, options),
  forget: (workspace, target) => workspace.get(corrector).forget(target),
  undoForget: (workspace, target) => workspace.get(corrector).undo(target),
  edit: (workspace, target, text) => workspace.get(corrector).edit(target, text),
  dropTask: (workspace, task) => workspace.get(corrector).dropTask(task),
  note: (workspace, text, options) => workspace.get(recorder).note(text, options?.kind),
  decide: (workspace, title, details) => workspace.get(recorder).decide(title, details),
  addTask: (workspace, text, options) => workspace.get(recorder).addTask(text, options),
  updateTask: (workspace, task, { status, ...details } = {}) =>
    workspace.get(recorder).changeTask(task, status, details),
  async tasks(workspace, options) {
    const todo = await workspace.get(newReader)("fail").document(TODO);
    return tasksIn(todo).filter(({ status }) => options?.all || status !== "done");
  },
  record: (workspace, schema, text, options) =>
    workspace.get(pluginEntries).record(schema, text, options?.fields, options?.space),
  async brief(workspace, options) {
    const { fullBrief } = await import("@cpr-memory/core/app/brief");
    return (await workspace.get(fullBrief).compose(options)).text;
  },
  async search(workspace, query, options) {
    const kinds = options?.kinds?.map((kind) => kindOf(kind, workspace.get(plugins).schemas.length > 0));
    const { results, problems, partial } = await workspace.get(memorySearch).search(query, { ...options, kinds });
    problems.forEach(warn);
    if (!partial) return results;
    warn(`${partialNote(partial)} Pass { wait: true } to search all.`);
    return Object.assign(results, { partial });
  },
  async sync(workspace, options) {
    const { sync } = await import("@cpr-memory/core/app/sync");
    const results = await workspace.get(sync).all(options);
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
  const kept = workspaces(resolve(dir), options.env ?? process.env);
  const first = await kept();
  first.get(plugins).problems.forEach(warn);

  const methods = Object.entries(OPERATIONS).map(([name, operation]) => [
    name,
    async (...values: unknown[]): Promise<unknown> => {
      checkArguments(name as keyof Methods, values);
      const workspace = await kept();
      const result = await (operation as (...all: unknown[]) => unknown)(workspace, ...values);
      await workspace.get(background).afterChanges();
      return result;
    },
  ]);
  return { root: first.get(project).root, ...Object.fromEntries(methods) };
}
