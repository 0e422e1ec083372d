import { existsSync } from "node:fs";
import { CprError } from "@cpr-memory/core/kit";
import { approval, plugins, project, type Workspace } from "@cpr-memory/core/workspace";
import { type Command, InvalidArgumentError } from "commander";
import { open } from "./built-in-plugins.ts";
import { warn } from "./terminal/output.ts";

/** Each file in `commands/` exports one of these as its default. It adds arguments, options and the action. */
export type DefineCommand = (command: Command) => void;

/** The workspaces that this run opened, so that what changed in them can be synced afterwards. */
export const opened: Workspace[] = [];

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

/** Adds command lines to the end of `--help`. */
export function withExamples(command: Command, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ${example}`).join("\n");
  return command.addHelpText("after", `\nExample${examples.length > 1 ? "s" : ""}:\n${lines}`);
}

/** A parser for an option or argument that is a whole number in this range. */
export function wholeNumber(min: number, max: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= min && Number(value) <= max) return Number(value);
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

/** A parser for an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
