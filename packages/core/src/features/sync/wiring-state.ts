import { join } from "node:path";
import { isExpected, messageOf } from "../../base/errors.ts";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { CONFLICT_MARK } from "../../model/documents/stamp.ts";
import { type FileRef, SPACES, type Space } from "../../model/spaces.ts";
import { readUserConfig } from "../../workspace/config/user-config.ts";
import { approval, clock, environment, home, project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import { syncDir } from "../../workspace/memory/sync-location.ts";
import type { Workspace } from "../../workspace/open.ts";
import { readPurgeNote, undoneIn } from "./purge-note.ts";
import type { Arrival, Held } from "./report.ts";
import { type Route, type RouteInput, routesOf } from "./routes.ts";
import { readStatus, recentlyRestored } from "./status.ts";

// Hooks load this file, so it imports nothing of the engine.

/** Paths are labels, such as `.cpr/TODO.md`, and times are ISO 8601. */
export interface SpaceState {
  space: Space;
  /** Without credentials. Null if the address is not valid; `paused` then says why. */
  remote: string | null;
  team: boolean;
  encrypted: boolean;
  paused: string | null;
  lastSuccess: string | null;
  /** Null once a later sync has succeeded. */
  lastError: { time: string; message: string } | null;
  /** Whether the last sync left changes that the remote does not have. */
  unsent: boolean;
  held: Held[];
  /** Files that had gone missing and were brought back in the last day. */
  restored: string[];
  conflicts: string[];
  /** What a purge left undone, and what is wrong with the remote's contents. */
  problems: string[];
}

export function syncDirOf({ use }: Workspace, space: Space): string {
  return syncDir(use(files).stateDir(space), space);
}

export function routeInput(workspace: Workspace, joined?: string): RouteInput {
  const { use } = workspace;
  return {
    settings: use(settings),
    config: readUserConfig(use(home)),
    env: use(environment),
    home: use(home),
    root: use(project).mainRoot,
    approval: use(approval),
    joined: joined ?? readStatus(syncDirOf(workspace, "shared")).team,
  };
}

/** Someone may have settled the conflict since the last sync. */
function hasRivals({ use }: Workspace, file: FileRef): boolean {
  try {
    return (use(files).read(file) ?? "").split(CONFLICT_MARK, 3).length > 2;
  } catch {
    return true;
  }
}

export function routesOrProblem(workspace: Workspace): Route[] | string {
  try {
    return routesOf(routeInput(workspace));
  } catch (error) {
    if (!isExpected(error)) throw error;
    return messageOf(error);
  }
}

/** How each space's sync stands, without using the network. */
export function syncState(workspace: Workspace): SpaceState[] {
  const { use } = workspace;
  const routes = routesOrProblem(workspace);
  return SPACES.map((space, index) => {
    const route = typeof routes === "string" ? undefined : routes[index];
    const status = readStatus(syncDirOf(workspace, space));
    const label = (path: string): string => use(files).label({ space, path });
    const sameRemote = status.remote === route?.name;
    return {
      space,
      remote: route?.name ?? null,
      team: route?.team !== undefined,
      encrypted: route?.key !== undefined,
      paused: typeof routes === "string" ? routes : (route?.paused ?? null),
      lastSuccess: (sameRemote && status.lastSuccess) || null,
      lastError: (sameRemote && status.lastError) || null,
      unsent: status.unsent,
      held: status.held.map((held) => ({ ...held, path: label(held.path) })),
      restored: recentlyRestored(status, use(clock)()).map(({ path }) => label(path)),
      conflicts: status.conflicts.filter((path) => hasRivals(workspace, { space, path })).map(label),
      problems: [...undoneIn(readPurgeNote(use(project).stateDir, space)), ...status.problems],
    };
  });
}

/**
 * What other people and machines changed that has reached this folder since a session here was last told. Paths are
 * labels, and the latest come first. With `delivered`, a session is being told now.
 */
export function arrivals(workspace: Workspace, delivered: boolean): Arrival[] {
  const { use } = workspace;
  const mark = join(use(project).stateDir, "cache", "arrivals.json");
  const told = String(readCache(mark) ?? "");
  const all = SPACES.flatMap((space) =>
    readStatus(syncDirOf(workspace, space)).arrivals.flatMap((each) => (each.time > told ? { ...each, space } : [])),
  ).sort((a, b) => (a.time < b.time ? 1 : -1));
  const byWriter = new Map<string, Arrival>();
  for (const { author, machine, paths, space } of all) {
    const labels = paths.map((path) => use(files).label({ space, path }));
    const earlier = byWriter.get(`${author}@${machine}`)?.paths ?? [];
    byWriter.set(`${author}@${machine}`, { author, machine, paths: [...new Set([...earlier, ...labels])] });
  }
  if (delivered && all[0]) writeCache(mark, all[0].time);
  return [...byWriter.values()];
}
