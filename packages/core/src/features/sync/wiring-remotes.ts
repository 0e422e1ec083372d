import { existsSync } from "node:fs";
import { isExpected, messageOf } from "../../base/errors.ts";
import { parseKey } from "../../model/commits/key.ts";
import type { Space } from "../../model/spaces.ts";
import type { StorageAdapter } from "../../ports/storage/storage.ts";
import { environment, home, plugins, settings } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/open.ts";
import { loadState } from "./folder/state.ts";
import { checkKey } from "./remote/check-key.ts";
import { prefixOf } from "./remote/prefix.ts";
import { Remote } from "./remote/remote.ts";
import { type Route, routesOf } from "./routes.ts";
import { requireSettled } from "./settle.ts";
import { routeInput, syncDirOf } from "./wiring-state.ts";

export function routes(workspace: Workspace): Route[] {
  return routesOf({ ...routeInput(workspace), joined: loadState(syncDirOf(workspace, "shared")).team });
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

/** Opens a store for the length of `work`. One that cannot be opened fails at its first use. */
export async function withStorage<T>(
  { use }: Workspace,
  { url, source, team }: Pick<Route, "url" | "source" | "team">,
  work: (storage: StorageAdapter) => Promise<T>,
  create: boolean = source === "default",
): Promise<T> {
  // An address with no source is only being tried out.
  const options = { env: use(environment), create, private: source !== "" && team === undefined };
  const open = async (): Promise<StorageAdapter> => {
    const opened = await (await use(plugins).get("storage", url.protocol.slice(0, -1)))(url, options);
    try {
      if (source !== "") await requireSettled(use(home), { url, source, team }, opened);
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

export function prefixFor({ use }: Workspace, { space, team }: Pick<Route, "space" | "team">): string {
  return prefixOf(space, use(settings).project ?? "", team !== undefined);
}

export function remoteOn(workspace: Workspace, storage: StorageAdapter, route: Route): Remote {
  const key = route.key && parseKey(route.key.text, route.key.source);
  return new Remote(storage, prefixFor(workspace, route), route.name, key);
}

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

/** Reads from each remote that is in use, and writes nothing. Paused spaces are left out: `syncState` has their reasons. */
export function checkRemotes(workspace: Workspace): Promise<RemoteCheck[]> {
  const check = async (group: [Route, ...Route[]]): Promise<RemoteCheck> => {
    const [first] = group;
    const spaces = group.map(({ space }) => space);
    const result = { remote: first.name, spaces, team: first.team !== undefined, error: null, warnings: [] };
    if (first.source === "default" && !existsSync(first.name)) return result;
    try {
      return await withStorage(workspace, first, async (storage) => {
        for (const route of group) {
          const remote = remoteOn(workspace, storage, route);
          checkKey(remote, await remote.list(), false, route.team !== undefined);
        }
        return { ...result, warnings: (await storage.warnings?.()) ?? [] };
      });
    } catch (error) {
      if (!isExpected(error)) throw error;
      return { ...result, error: messageOf(error) };
    }
  };
  return Promise.all(byRemote(routes(workspace).filter(({ paused }) => !paused)).map(check));
}
