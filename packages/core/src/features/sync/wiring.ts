import { type Service, service } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import { SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import type { StorageAdapter } from "../../ports/storage/storage.ts";
import { identity } from "../../workspace/config/identity.ts";
import { clock, settings } from "../../workspace/context.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { files } from "../../workspace/memory/files.ts";
import { withdrawDeleted } from "../../workspace/memory/withdraw.ts";
import type { Workspace } from "../../workspace/open.ts";
import { type Outcome, SyncEngine } from "./engine.ts";
import { SyncFolder } from "./folder/folder.ts";
import { loadState } from "./folder/state.ts";
import type { SyncOptions } from "./options.ts";
import { emptyReport, type SyncReport } from "./report.ts";
import type { Route } from "./routes.ts";
import { readStatus, withReport, writeStatus } from "./status.ts";
import { byRemote, failedStorage, prefixFor, remoteOn, routes, withStorage } from "./wiring-remotes.ts";
import { syncDirOf } from "./wiring-state.ts";

export const engines: Service<Record<Space, SyncEngine>> = service("sync engines", (use) => {
  const engine = (space: Space): SyncEngine =>
    new SyncEngine(new SyncFolder(use(files), space), {
      schemas: use(schemas),
      identity: use(identity),
      clock: use(clock),
      findSecrets: async (text) => (await import("../../model/secrets/redact.ts")).findSecrets(text),
    });
  return { shared: engine("shared"), private: engine("private"), user: engine("user") };
});

/** Paths are labels, such as `.cpr/TODO.md`. */
export interface SpaceResult extends SyncReport {
  space: Space;
  /** Without credentials. */
  remote: string;
  /** Why the space was left out. */
  paused: string | null;
  /** Why the sync did not finish. The rest of the result says what was done all the same. */
  error: string | null;
}

export interface SyncAllOptions extends SyncOptions {
  spaces?: readonly Space[];
}

function labelled({ use }: Workspace, space: Space, report: SyncReport): SyncReport {
  const label = (path: string): string => use(files).label({ space, path });
  return {
    ...report,
    pulled: report.pulled.map(label),
    pushed: report.pushed.map(label),
    restored: report.restored.map(label),
    conflicts: report.conflicts.map(label),
    held: report.held.map((held) => ({ ...held, path: label(held.path) })),
    arrivals: report.arrivals.map((arrival) => ({ ...arrival, paths: arrival.paths.map(label) })),
  };
}

function record(workspace: Workspace, route: Route, outcome: Partial<Outcome>): void {
  const { use } = workspace;
  const { report, state, failure, unsent } = outcome;
  const dir = syncDirOf(workspace, route.space);
  const now = use(clock)();
  const old = readStatus(dir);
  const isOthers = ({ author, machine }: { author: string; machine: string }): boolean =>
    machine !== use(identity).machine || author !== use(identity).author;
  writeStatus(dir, {
    ...(report ? withReport(old, { ...report, arrivals: report.arrivals.filter(isOthers) }, now) : old),
    ...(state && { heads: state.heads, team: state.team }),
    remote: route.name,
    prefix: prefixFor(workspace, route),
    project: use(settings).project,
    unsent: unsent ?? (Boolean(failure) && old.unsent),
    lastSuccess: failure ? (old.remote === route.name ? old.lastSuccess : undefined) : now.toISOString(),
    lastError: failure ? { time: now.toISOString(), message: messageOf(failure) } : undefined,
  });
}

async function syncSpace(
  workspace: Workspace,
  route: Route,
  storage: StorageAdapter,
  options: SyncOptions,
): Promise<Partial<Outcome>> {
  const engine = workspace.get(engines)[route.space];
  const failed = (failure: unknown): Partial<Outcome> => {
    if (!isExpected(failure)) throw failure;
    return { failure };
  };
  const work = async (): Promise<Partial<Outcome>> => {
    const attempt = async (): Promise<Outcome> => {
      if (route.team !== undefined && !options.dryRun) {
        const isMember = loadState(syncDirOf(workspace, route.space)).team === route.team;
        await withdrawDeleted(workspace.get(files), isMember ? "known" : "new");
      }
      return engine.sync({ remote: remoteOn(workspace, storage, route), team: route.team }, options);
    };
    const outcome = await attempt().catch(failed);
    if (options.dryRun) return outcome;
    const { report, state } = outcome;
    let undone: string[] = [];
    if (state?.purges.length) {
      const { afterPurges } = await import("../../app/sync-purged.ts");
      const sync = { failed: Boolean(outcome.failure), pull: Boolean(options.pull) };
      undone = await afterPurges(workspace, engine, route, state, sync);
    }
    if (route.space === "shared" && report?.pulled.some((path) => path.startsWith(vaultFolder("shared", "sessions")))) {
      await (await import("../../workspace/memory/session-index.ts")).writeSessionIndex(workspace.get(files));
    }
    record(workspace, route, outcome);
    // These have a note of their own, which outlasts the status of one sync.
    return { ...outcome, report: report && { ...report, problems: [...undone, ...report.problems] } };
  };
  if (route.space !== "user") workspace.get(files).create();
  return engine.locked(work, options.waitMs).catch(failed);
}

/** Syncs each space with its remote. One that is paused or fails does not stop the others: see `paused` and `error`. */
export async function syncAll(workspace: Workspace, options: SyncAllOptions = {}): Promise<SpaceResult[]> {
  const wanted = routes(workspace).filter(({ space }) => (options.spaces ?? SPACES).includes(space));
  const outcomes = new Map<Route, Partial<Outcome>>();
  const syncGroup = (group: [Route, ...Route[]]): Promise<void> =>
    withStorage(workspace, group[0], async (opened) => {
      let storage = opened;
      for (const route of group) {
        const outcome = await syncSpace(workspace, route, storage, options);
        outcomes.set(route, outcome);
        if (outcome.report && outcome.failure) storage = failedStorage(outcome.failure);
      }
    });
  await Promise.all(byRemote(wanted.filter(({ paused }) => !paused)).map(syncGroup));
  return wanted.map((route) => {
    const { report = emptyReport(), failure } = outcomes.get(route) ?? {};
    const { space, name: remote, paused = null } = route;
    return { space, remote, paused, error: failure ? messageOf(failure) : null, ...labelled(workspace, space, report) };
  });
}
