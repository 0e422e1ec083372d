import { AsyncLocalStorage } from "node:async_hooks";
import fs, { statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import lockfile from "proper-lockfile";
import { CprError, codeOf } from "../errors.ts";
import { makeFolder } from "./privacy.ts";
import { ifPresent } from "./read.ts";

/** A killed holder's lock is taken over after this long. A live one renews it, so it must not block the event loop. */
const STALE_MS = 8000;
const RETRY_MS = 25;

// Node ignores this signal, so that a write past the size limit fails with its cause. The library would die of it.
process.on("SIGXFSZ", () => {});

export class LockBusy extends CprError {}

const held = new AsyncLocalStorage<readonly string[]>();

/** A lock is a folder, and file managers and sync clients put files of their own in any folder that they see. */
const lockFs = {
  ...fs,
  rmdir: (path: string, done: fs.NoParamCallback): void =>
    fs.rmdir(path, (error) =>
      error && error.code !== "ENOENT" ? fs.rm(path, { recursive: true }, done) : done(error),
    ),
};

/** Whether the lock's last holder was killed, and so may have left work half done. */
function isAbandoned(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.mtimeMs < Date.now() - STALE_MS;
}

/** A lock left while the clock was ahead would not grow stale until that time came. */
function dateBack(path: string): void {
  const now = new Date();
  ifPresent(() => statSync(path).mtimeMs > now.getTime() + STALE_MS && utimesSync(path, now, now));
}

async function acquire(path: string, waitMs: number): Promise<{ release: () => Promise<void>; takenOver: boolean }> {
  makeFolder(dirname(path));
  const deadline = performance.now() + waitMs;
  for (;;) {
    try {
      // Writes are atomic, so finishing one does less harm than the default, which is to crash in the middle.
      const onCompromised = (): void => {};
      const takenOver = isAbandoned(path);
      const release = await lockfile.lock(path, {
        fs: lockFs,
        lockfilePath: path,
        realpath: false,
        stale: STALE_MS,
        update: 1000,
        onCompromised,
      });
      return { release, takenOver };
    } catch (error) {
      if (codeOf(error) !== "ELOCKED") throw error;
      dateBack(path);
      if (performance.now() >= deadline) {
        throw new LockBusy(`Another cpr process holds ${path}. Try again when it has finished.`);
      }
      await new Promise((resume) => setTimeout(resume, RETRY_MS * (0.5 + Math.random())));
    }
  }
}

/**
 * Runs `work` while no other process or task holds the lock at `path`. `work` may take the same lock again.
 * `afterKill` runs first if the last holder never let go.
 */
export async function withLock<T>(
  path: string,
  work: () => T | Promise<T>,
  waitMs = 60_000,
  afterKill?: () => void,
): Promise<T> {
  const outer = held.getStore() ?? [];
  if (outer.includes(path)) return work();
  const { release, takenOver } = await acquire(path, waitMs);
  try {
    if (takenOver) afterKill?.();
    return await held.run([...outer, path], work);
  } finally {
    // Fails only if the lock is already gone.
    await release().catch(() => {});
  }
}
