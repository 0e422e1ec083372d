import { existsSync } from "node:fs";
import { type Provider, provide } from "../../../base/container.ts";
import { isExpected, messageOf } from "../../../base/errors.ts";
import type { Environment, Home } from "../../../base/places/home.ts";
import type { Project } from "../../../base/places/project.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import { parseKey } from "../../../model/commits/key.ts";
import type { Settings } from "../../../model/settings.ts";
import type { Space } from "../../../model/spaces.ts";
import { ATTENDED, UNATTENDED } from "../../../ports/storage/patience.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import { environment, home, plugins, project, settings } from "../../../workspace/context.ts";
import { files, type MemoryFiles } from "../../../workspace/memory/files.ts";
import type { PluginHost } from "../../../workspace/plugins/host.ts";
import { loadSummary } from "../folder/state.ts";
import { type Route, type Routes, routes, routesOf } from "../routes.ts";
import { syncDirOf } from "../status/last-sync.ts";
import { checkKey } from "./key-check.ts";
import { keptRecords } from "./known.ts";
import { prefixOf, Remote } from "./remote.ts";
import { requireSettled } from "./settle.ts";

const ELSEWHERE = "if it has another path on this machine, run `cpr remote set PATH --team --local`";

export interface RemoteCheck {
  /** Without credentials. */
  remote: string;
  spaces: Space[];
  team: boolean;
  /** Why it cannot be synced with, and what to do. */
  error: string | null;
  /** Ways in which the store, as it is set up, could lose data. */
  warnings: string[];
}

/** The routes of each remote, which share one connection. */
export function byRemote(all: Route[]): [Route, ...Route[]][] {
  const groups = new Map<string, [Route, ...Route[]]>();
  for (const route of all) groups.set(route.url.href, [...(groups.get(route.url.href) ?? []), route] as [Route]);
  return [...groups.values()];
}

/** Stands for a remote that has already failed, so that the next space does not wait for it again. */
export function failedStorage(error: unknown): StorageAdapter {
  const fail = (): Promise<never> => Promise.reject(error);
  return {
    get: fail,
    put: fail,
    delete: fail,
    list: () => ({ [Symbol.asyncIterator]: () => ({ next: fail }) }),
    close: async () => {},
  };
}

/** Connects to the remotes. */
export class Remotes {
  constructor(
    private readonly configured: Routes,
    private readonly files: MemoryFiles,
    private readonly plugins: PluginHost,
    private readonly settings: Settings,
    private readonly env: Environment,
    private readonly home: Home,
    private readonly project: Project,
  ) {}

  /** Goes by the folder's own record of the team that it joined, which hooks have no time to read. */
  routes(): Route[] {
    return routesOf({ ...this.configured.input(), joined: loadSummary(syncDirOf(this.files, "shared")).team });
  }

  /** Opens a store for the length of `work`. One that cannot be opened fails at its first use. */
  async withStorage<T>(
    { url, source, team }: Pick<Route, "url" | "source" | "team">,
    work: (storage: StorageAdapter) => Promise<T>,
    create: boolean = source === "default",
  ): Promise<T> {
    const patience = this.env.CPR_UNATTENDED ? UNATTENDED : ATTENDED;
    // An address with no source is only being tried out.
    const isOwn = source !== "" && team === undefined;
    const options = {
      env: this.env,
      patience,
      create,
      private: isOwn,
      whenMissing: team && ELSEWHERE,
      root: this.project.mainRoot,
      snapshot: true,
    };
    const open = async (): Promise<StorageAdapter> => {
      const opened = await (await this.plugins.get("storage", url.protocol.slice(0, -1)))(url, options);
      try {
        if (source !== "") await requireSettled(this.home, { url, source, team }, opened);
        return opened;
      } catch (error) {
        await opened.close();
        throw error;
      }
    };
    const storage = await open().catch(failedStorage);
    try {
      return await work(storage);
    } finally {
      await storage.close();
    }
  }

  prefixFor({ space, team }: Pick<Route, "space" | "team">): string {
    return prefixOf(space, this.settings.project ?? "", team !== undefined);
  }

  /** Names all that shares one key: a project's space on the team's remote, or the whole of the user's own. */
  keyScope(route: Route): string {
    return hashOf(`${route.name}\n${route.team === undefined ? "" : this.prefixFor(route)}`);
  }

  on(storage: StorageAdapter, route: Route, prefix: string = this.prefixFor(route)): Remote {
    const key = route.key && parseKey(route.key.text, route.key.source);
    return new Remote(storage, prefix, route.name, key, key && keptRecords(this.home, this.keyScope(route)));
  }

  /** Reads from each remote that is in use, and writes nothing. Paused spaces are left out: `syncState` has their reasons. */
  check(): Promise<RemoteCheck[]> {
    const check = async (group: [Route, ...Route[]]): Promise<RemoteCheck> => {
      const [first] = group;
      const spaces = group.map(({ space }) => space);
      const result = { remote: first.name, spaces, team: first.team !== undefined, error: null, warnings: [] };
      if (first.source === "default" && !existsSync(first.name)) return result;
      try {
        return await this.withStorage(first, async (storage) => {
          for (const route of group) {
            const remote = this.on(storage, route);
            checkKey(remote, await remote.list(), false, route.team !== undefined);
            await remote.requireUnexposed();
          }
          return { ...result, warnings: (await storage.warnings?.()) ?? [] };
        });
      } catch (error) {
        if (!isExpected(error)) throw error;
        return { ...result, error: messageOf(error) };
      }
    };
    return Promise.all(byRemote(this.routes().filter(({ paused }) => !paused)).map(check));
  }
}

export const remotes: Provider<Remotes> = provide(Remotes, [
  routes,
  files,
  plugins,
  settings,
  environment,
  home,
  project,
]);
