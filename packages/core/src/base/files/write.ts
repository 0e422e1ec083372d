import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  lstatSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../errors.ts";
import { makeFolder, modeAt } from "./privacy.ts";
import { entriesIn, ifPresent } from "./read.ts";

/** A temporary file that has not changed for this long was left by a killed writer. */
const ABANDONED_MS = 60_000;
/** A folder of this size has about a thousand names. */
const SMALL_FOLDER_BYTES = 64 * 1024;
const TEMPORARY = /^\.(.+)\.[a-z\d]+\.tmp$/;

/** When each folder was last looked through, since many files are written to one. */
const swept = new Map<string, number>();

export interface WriteOptions {
  /** The most that the file may allow. Within that, an existing one keeps its mode. */
  mode?: number;
  /** False skips waiting for the disk, for state that can be rebuilt. */
  flush?: boolean;
}

/**
 * Replaces a file whole or not at all, and creates its folder. A symbolic link keeps pointing at the file.
 * (write-file-atomic ignores a short write, so on a full disk it puts a truncated file in the original's place.)
 */
export function writeAtomic(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const target = ifPresent(() => realpathSync.native(path)) ?? path;
  const existing = statSync(target, { throwIfNoEntry: false });
  // A device or a pipe, such as /dev/null, must not be replaced.
  if (existing && !existing.isFile()) {
    writeFileSync(path, data);
    return;
  }
  const temporary = join(dirname(target), `.${basename(target)}.${Math.random().toString(36).slice(2)}.cpr.tmp`);
  const mode = (modeAt(path, existing?.mode) ?? 0o666) & (options.mode ?? 0o7777);
  try {
    // A rename would replace a read-only file without complaint.
    if (existing) accessSync(target, constants.W_OK);
    else makeFolder(dirname(target));
    removeAbandoned(target);
    writeFileSync(temporary, data, { flag: "wx", mode, flush: options.flush ?? true });
    if (existing) takeAfter(temporary, existing, mode);
    renamePatiently(temporary, target);
  } catch (error) {
    if (statSync(temporary, { throwIfNoEntry: false })) rmSync(temporary);
    throw Object.assign(error as Error, { path });
  }
}

/** The pauses between them come to 1.3 seconds. */
const RENAME_TRIES = 8;

/** Windows refuses a rename while a reader, a virus scanner or a sync client has either file open. */
export function renamePatiently(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (attempt === RENAME_TRIES || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5 * 2 ** attempt);
    }
  }
}

/** The umask narrows the mode of a new file, and its writer owns it. A replacement is to differ in neither. */
export function takeAfter(replacement: string, original: Stats, mode: number): void {
  try {
    chmodSync(replacement, mode);
    chownSync(replacement, process.getuid?.() === 0 ? original.uid : -1, original.gid);
  } catch {
    // Some drives have no modes, and only a member may give a file to a group.
  }
}

/** Deletes what killed writes left beside `target`. The folder may be anyone's, so the name must show that it is cpr's. */
function removeAbandoned(target: string): void {
  const [folder, now] = [dirname(target), Date.now()];
  if (now - (swept.get(folder) ?? 0) < ABANDONED_MS) return;
  swept.set(folder, now);
  try {
    // The larger a folder is, the fewer writers look through it, so that a write costs the same on average.
    if (Math.random() * statSync(folder).size > SMALL_FOLDER_BYTES) return;
    for (const name of readdirSync(folder)) {
      const original = TEMPORARY.exec(name)?.[1];
      const isOurs = original && (name.endsWith(".cpr.tmp") || original === basename(target));
      if (isOurs && now - lstatSync(join(folder, name)).mtimeMs > ABANDONED_MS) rmSync(join(folder, name));
    }
  } catch {
    // Another process was quicker, or the folder cannot be listed. The write does not depend on it.
  }
}

/** Deletes what killed writes left in a folder and below it, outside hidden folders. Nothing may be writing there. */
export function removeLeftovers(folder: string): void {
  for (const item of ifPresent(() => entriesIn(folder)) ?? []) {
    const path = join(folder, item.name);
    if (item.isDirectory() && !item.name.startsWith(".")) removeLeftovers(path);
    else if (item.isFile() && TEMPORARY.test(item.name)) rmSync(path, { force: true });
  }
}

/** Saves state that can be rebuilt. On a read-only or full disk the caller just goes without. */
export function writeCache(path: string, value: unknown): void {
  try {
    writeAtomic(path, JSON.stringify(value), { flush: false });
  } catch {
    // The next run computes it again.
  }
}
