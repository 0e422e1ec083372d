// Real servers for tests and benchmarks. Nothing here imports a test runner.
import { pathToFileURL } from "node:url";
import type { StorageAdapter } from "../../packages/core/src/ports/storage/storage.ts";
import { Folder, Sandbox } from "./sandbox.ts";
import { unlessUnavailable } from "./servers/programs.ts";

export interface Remote {
  url: string;
  /** What the built command needs in its environment to use `url`. */
  env: Record<string, string>;
  /** The port that serves the data, where the one in the URL only redirects. */
  servedBy?: number;
  /** What an adapter in this process needs besides, such as a home of its own. */
  inProcess?(): Record<string, string | undefined>;
}

export interface Backend {
  /** A new, empty remote. */
  remote(): Remote;
  stop(): Promise<void>;
}

async function startFolder(): Promise<Backend> {
  const box = new Sandbox();
  let stores = 0;
  return {
    remote: () => ({ url: pathToFileURL(new Folder(box.path(`store-${++stores}`)).dir).href, env: {} }),
    stop: async () => box.remove(),
  };
}

const STARTERS = {
  folder: startFolder,
  redis: async () => (await import("./servers/redis.ts")).startRedis(),
  "redis-cluster": async () => (await import("./servers/redis.ts")).startRedisCluster(),
  "git-file": async () => (await import("./servers/git.ts")).startGitFolder(),
  "git-http": async () => (await import("./servers/git.ts")).startGitHost(),
  s3: async () => (await import("./servers/minio.ts")).startMinio(),
};

export type BackendName = keyof typeof STARTERS;
export type BackendOf<Name extends BackendName> = Awaited<ReturnType<(typeof STARTERS)[Name]>>;

export const BACKENDS = Object.keys(STARTERS) as BackendName[];

/** Undefined, after a loud notice, when this machine cannot run the server. In CI that is an error. */
export function startBackend<Name extends BackendName>(name: Name) {
  return unlessUnavailable(name, async () => (await STARTERS[name]()) as BackendOf<Name>);
}

const PLUGINS = {
  file: () => import("../../packages/storage-fs/src/index.ts"),
  "git+file": () => import("../../packages/storage-git/src/index.ts"),
  "git+http": () => import("../../packages/storage-git/src/index.ts"),
  "git+ssh": () => import("../../packages/storage-git/src/index.ts"),
  s3: () => import("../../packages/storage-s3/src/index.ts"),
  redis: () => import("../../packages/storage-redis/src/index.ts"),
  rediss: () => import("../../packages/storage-redis/src/index.ts"),
};

/** Short, so that the tests of slow and silent remotes are too. */
const PATIENCE = { firstMs: 6000, laterMs: 6000, signInMs: 6000 };

/** An adapter in this process, to look at or damage what a remote holds. Close it. */
export async function openRemote({ url, env, inProcess }: Remote): Promise<StorageAdapter> {
  const scheme = new URL(url).protocol.slice(0, -1) as keyof typeof PLUGINS;
  const plugin = (await PLUGINS[scheme]()).default;
  return plugin.storage[scheme](new URL(url), { env: { ...inProcess?.(), ...env }, patience: PATIENCE });
}

export async function keysOf(storage: StorageAdapter, prefix = "") {
  const keys: string[] = [];
  for await (const key of storage.list(prefix)) keys.push(key);
  return keys.sort();
}
