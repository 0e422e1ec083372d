import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../base/files/read.ts";
import type { Route } from "../features/sync/routes.ts";
import { readStatus, type SyncStatus } from "../features/sync/status.ts";
import { routesOrProblem, syncDirOf } from "../features/sync/wiring-state.ts";
import { SPACES } from "../model/spaces.ts";
import { settings } from "../workspace/context.ts";
import type { Workspace } from "../workspace/open.ts";
import { runDetached } from "../workspace/state/background.ts";

/** Only the default store is looked at from here: any other folder may be on a drive that hangs. */
function isCurrent(workspace: Workspace, route: Route, status: SyncStatus): boolean {
  const sameProject = route.space === "user" || status.project === workspace.get(settings).project;
  if (route.source !== "default" || status.remote !== route.name || !sameProject || status.lastError) return false;
  const names = ifPresent(() => readdirSync(join(route.name, status.prefix ?? "", "heads"))) ?? [];
  return names.every((name) => name.startsWith(".") || status.heads.includes(name));
}

/**
 * Pulls, and resolves within the deadline to whether the memory may be behind. The pull runs in a process of its own,
 * which is left to finish if the deadline passes, so nothing keeps the caller alive or is cut off half-way.
 */
export async function pullForSession(workspace: Workspace, deadlineMs: number): Promise<boolean> {
  const routes = routesOrProblem(workspace);
  if (typeof routes === "string") return true;
  const active = routes.filter(({ paused }) => !paused);
  const paused = active.length < routes.length;
  if (active.every((route) => isCurrent(workspace, route, readStatus(syncDirOf(workspace, route.space)))))
    return paused;

  const started = performance.now();
  const child = await runDetached(workspace, ["sync", "--pull"]);
  const failed = await new Promise<boolean>((resolve) => {
    const timer = setTimeout(resolve, deadlineMs - (performance.now() - started), true);
    const finish = (code: unknown): void => {
      clearTimeout(timer);
      resolve(code !== 0);
    };
    child.on("exit", finish).on("error", finish);
  });
  return failed || SPACES.some((space) => readStatus(syncDirOf(workspace, space)).problems.length > 0);
}
