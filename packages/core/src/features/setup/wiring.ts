import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { BUILT_IN_PLUGINS, DEFAULT_AGENT } from "../../../../cli/src/built-in-plugins.ts";
import { columns } from "../../../../cli/src/terminal/output.ts";
import { actionOf, applyChanges, type FileChange } from "../../base/files/changes.ts";
import { withLock } from "../../base/files/lock.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { AgentSetup, Launcher, SetupPlan, SetupTarget } from "../../ports/agent/setup.ts";
import { setApproval, type Terms } from "../../workspace/config/approval.ts";
import { home, project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { PluginHost } from "../../workspace/plugins/host.ts";
import { createMemoryFolder } from "./starter-files.ts";

/** A changed file, as it is shown and as `--json` prints it. */
export interface ShownChange {
  action: ReturnType<typeof actionOf>;
  path: string;
  about: string;
}

/** It needs no workspace, so that `uninstall` and `doctor` work with a wrong `.cprrc`. */
export async function agentSetup(env: Environment): Promise<AgentSetup> {
  return (await new PluginHost(BUILT_IN_PLUGINS).get("agents", DEFAULT_AGENT)).setup?.(env) as Promise<AgentSetup>;
}

/** This Node and this script: the agent's PATH may lack cpr, or have another Node first. */
export function launcher(): Launcher {
  // Homebrew deletes a version's folder when it upgrades, and keeps this link.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");
  const script = realpathSync(join(import.meta.dirname, "cpr.cjs"));
  return [node.replaceAll(sep, "/"), script.replaceAll(sep, "/")];
}

export function setupTarget(global: boolean | undefined, project: Project | undefined, home: Home): SetupTarget {
  return { scope: global ? "user" : "project", project, receiptsDir: join(home.stateDir, "installed") };
}

/** Plans and applies under one lock, since all projects share the agent's own files. */
export async function carryOut(plan: () => SetupPlan, home: Home, dryRun: boolean | undefined): Promise<SetupPlan> {
  if (dryRun) return plan();
  return withLock(join(home.stateDir, "setup.lock"), () => {
    const planned = plan();
    applyChanges(planned.changes);
    return planned;
  });
}

export function shownChanges(changes: FileChange[], root: string): ShownChange[] {
  return changes.flatMap((change) => {
    const inside = change.path.startsWith(root + sep);
    const path = inside ? change.path.slice(root.length + 1).replaceAll(sep, "/") : change.path;
    return change.about ? { action: actionOf(change), path, about: change.about } : [];
  });
}

export function describeChanges(changes: ShownChange[]): string[] {
  return changes.length > 0 ? [columns(changes.map(({ action, path, about }) => [`  ${action}`, path, about]))] : [];
}

export function describeTerms({ project, remote, plugins }: Terms): string {
  return columns([
    ["  project", project ?? "none", "whose memory this folder reads and writes"],
    ["  remote", remote ?? "none", "where shared memory is sent"],
    ["  plugins", plugins.join(", ") || "none", "code that cpr runs"],
  ]);
}

/** Approves the project's present `.cprrc`, and marks the folder as set up. */
export async function approve({ use }: Workspace): Promise<void> {
  createMemoryFolder(use(files));
  await setApproval(use(project), use(settings), use(home));
}
