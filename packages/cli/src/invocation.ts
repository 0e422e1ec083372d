import { existsSync } from "node:fs";
import { CprError, isExpected, messageOf, VERSION } from "@cpr-memory/core/kit";
import { approval, background, plugins, project, type Workspace } from "@cpr-memory/core/workspace";
import { open } from "./built-in-plugins.ts";
import { warn } from "./terminal/output.ts";

/** The workspaces that this run opened, so that what changed in them can be synced afterwards. */
const opened: Workspace[] = [];

/** The workspace of the current folder, for a command that also works before `cpr init`. */
export async function anyWorkspace(): Promise<Workspace> {
  const workspace = await open(process.cwd(), process.env);
  for (const problem of workspace.get(plugins).problems) warn(problem);
  opened.push(workspace);
  return workspace;
}

/** Throws unless cpr was set up in this project. A lapsed approval stops hooks and sync, but not a person's commands. */
function requireMemory(workspace: Workspace): void {
  const state = workspace.get(approval);
  if (state.approved || state.changed.length > 0) return;
  const { configFile, stateDir } = workspace.get(project);
  if (!configFile || !existsSync(stateDir)) throw new CprError(state.reason);
}

/** The workspace of the current folder, for a command that reads or writes memory. */
export async function memoryWorkspace(): Promise<Workspace> {
  const workspace = await anyWorkspace();
  requireMemory(workspace);
  return workspace;
}

/** Does a command's work, explains its failure, and hands on what it changed. */
export async function invoke(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (isExpected(error)) warn(messageOf(error));
    else warn(`This is a bug in cpr ${VERSION}. Please report it.\n${error instanceof Error ? error.stack : error}`);
    process.exitCode = error instanceof CprError ? error.exitCode : 1;
  }
  for (const workspace of opened) await workspace.get(background).afterChanges();
}
