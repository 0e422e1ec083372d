import type { Lazy } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import { inParallel } from "../../base/parallel.ts";
import type { Clock } from "../../base/time.ts";
import type { Settings } from "../../model/settings.ts";
import { SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import type { StorageAdapter } from "../../ports/storage/storage.ts";
import type { Identity } from "../../workspace/config/identity.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import type { Outcome } from "./engine.ts";
import type { Engines } from "./engines.ts";
import type { SyncOptions } from "./options.ts";
import type { Preview } from "./preview.ts";
import type { PurgeFinisher } from "./purge/finisher.ts";
import { byRemote, failedStorage, type Remotes } from "./remote/remotes.ts";
import { emptyReport, type SpaceResult, type SyncReport } from "./report.ts";
import type { Rotations } from "./rotation/rotations.ts";
import type { Route } from "./routes.ts";
import { readStatus, syncDirOf, withReport, writeStatus } from "./status/last-sync.ts";

export interface SyncAllOptions extends SyncOptions {
  spaces?: readonly Space[];
}

/** Registered in app/sync.ts, since the end of a purge reaches into other features. */
export class Sync {
  constructor(
    private readonly files: MemoryFiles,
    private readonly engines: Engines,
    private readonly remotes: Remotes,
    private readonly rotations: Rotations,
    private readonly purgeFinisher: Lazy<PurgeFinisher>,
    private readonly settings: Settings,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  /** Syncs each space with its remote. One that is paused or fails does not stop the others: see `paused` and `error`. */
  async all(options: SyncAllOptions = {}): Promise<SpaceResult[]> {
    const wanted = this.remotes.routes().filter(({ space }) => (options.spaces ?? SPACES).includes(space));
    if (wanted.some(({ space, paused }) => space !== "user" && !paused)) this.files.create();
    const outcomes = new Map<Route, Partial<Outcome>>();
    const syncGroup = (group: [Route, ...Route[]]): Promise<void> =>
      this.remotes.withStorage(group[0], async (opened) => {
        let storage = opened;
        const prepare = async (): Promise<(Preview | undefined)[]> => {
          await this.rotations.beforeSync(group[0], options);
          return this.previews(group, opened, options);
        };
        const previews = await prepare().catch((error) => {
          if (!isExpected(error)) throw error;
          storage = failedStorage(error);
          return [];
        });
        // The profile is one small file, and need not wait for a project's thousands. Its listing also tells a new
        // project that the user's key has been replaced.
        for (const route of group.toSorted((a, b) => Number(b.space === "user") - Number(a.space === "user"))) {
          const outcome = await this.syncSpace(route, storage, options, previews[group.indexOf(route)]);
          outcomes.set(route, outcome);
          if (outcome.report && outcome.failure) storage = failedStorage(outcome.failure);
        }
      });
    await Promise.all(byRemote(wanted.filter(({ paused }) => !paused)).map(syncGroup));
    return wanted.map((route) => {
      const { report = emptyReport(), failure } = outcomes.get(route) ?? {};
      const { space, name: remote, paused = null } = route;
      return { space, remote, paused, error: failure ? messageOf(failure) : null, ...this.labelled(space, report) };
    });
  }

  /** If a first pull is large in any space, writes L1 and L2 of them all. It throws if the remote fails. */
  private async previews(
    group: Route[],
    storage: StorageAdapter,
    options: SyncOptions,
  ): Promise<(Preview | undefined)[]> {
    if (options.dryRun || options.purge || options.remove || options.repair || options.encrypt) return [];
    const previews: (Preview | undefined)[] = [];
    await inParallel(group.entries(), async ([index, route]) => {
      if (readStatus(syncDirOf(this.files, route.space)).lastSuccess) return;
      previews[index] = await this.engines[route.space].preview(() => this.remotes.on(storage, route));
    });
    if (!previews.some((preview) => preview?.isLarge)) return previews;
    for (const [index, { space }] of group.entries()) await this.engines[space].show(previews[index]);
    return previews;
  }

  private async syncSpace(
    route: Route,
    storage: StorageAdapter,
    options: SyncOptions,
    preview?: Preview,
  ): Promise<Partial<Outcome>> {
    const engine = this.engines[route.space];
    const failed = (failure: unknown): Partial<Outcome> => {
      if (!isExpected(failure)) throw failure;
      return { failure };
    };
    const work = async (): Promise<Partial<Outcome>> => {
      const attempt = async (): Promise<Outcome> =>
        engine.sync({ remote: this.remotes.on(storage, route), team: route.team, received: preview?.commits }, options);
      const outcome = await attempt().catch(failed);
      if (options.dryRun) return outcome;
      const { report, state } = outcome;
      let undone: string[] = [];
      if (state?.purges.length) {
        const sync = { failed: Boolean(outcome.failure), pull: Boolean(options.pull) };
        undone = await (await this.purgeFinisher()).afterSync(route, state, sync);
      }
      if (
        route.space === "shared" &&
        report?.pulled.some((path) => path.startsWith(vaultFolder("shared", "sessions")))
      ) {
        await (await import("../../workspace/memory/session-index.ts")).writeSessionIndex(this.files);
      }
      this.record(route, outcome);
      // These have a note of their own, which outlasts the status of one sync.
      return { ...outcome, report: report && { ...report, problems: [...undone, ...report.problems] } };
    };
    return engine.locked(work, options.waitMs).catch(failed);
  }

  private record(route: Route, outcome: Partial<Outcome>): void {
    const { report, state, failure, unsent } = outcome;
    const dir = syncDirOf(this.files, route.space);
    const now = this.clock();
    const old = readStatus(dir);
    const isOthers = ({ author, machine }: { author: string; machine: string }): boolean =>
      machine !== this.identity.machine || author !== this.identity.author;
    writeStatus(dir, {
      ...(report ? withReport(old, { ...report, arrivals: report.arrivals.filter(isOthers) }, now) : old),
      ...(state && { heads: state.heads, team: state.team }),
      remote: route.name,
      prefix: this.remotes.prefixFor(route),
      project: this.settings.project,
      unsent: unsent ?? (Boolean(failure) && old.unsent),
      lastSuccess: failure ? (old.remote === route.name ? old.lastSuccess : undefined) : now.toISOString(),
      lastError: failure ? { time: now.toISOString(), message: messageOf(failure) } : undefined,
    });
  }

  private labelled(space: Space, report: SyncReport): SyncReport {
    const label = (path: string): string => this.files.label({ space, path });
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
}
