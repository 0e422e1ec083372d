import { chmod, lstat, mkdir, readdir, realpath, stat, unlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CprError,
  checkKey,
  checkPrefix,
  checkSize,
  codeOf,
  messageOf,
  type Patience,
  type StorageAdapter,
  StorageCalls,
  type StorageOptions,
} from "@cpr-memory/core/kit";
import { ifPresent, readWhole, type Transfer, writeWhole } from "./files.ts";
import { type Copy, copiesAmong, isStored } from "./leftovers.ts";

/** A temporary file that has not changed for this long was left by a killed writer. */
const ABANDONED_MS = 60_000;

export async function openFolder(url: URL, options: StorageOptions): Promise<StorageAdapter> {
  const storage = new FolderStorage(
    rootOf(url),
    options.private ? 0o700 : 0o777,
    options.patience,
    options.whenMissing,
  );
  if (options.create) await storage.createRoot();
  return storage;
}

function rootOf(url: URL): string {
  try {
    return fileURLToPath(url);
  } catch (error) {
    throw new CprError(`Remote ${url.href}: ${messageOf(error)}. Write a plain path, or file:///path/to/folder.`);
  }
}

/** One file for each key. The root may be a symbolic link; nothing under it is followed. */
class FolderStorage implements StorageAdapter {
  private readonly calls: StorageCalls;
  private readonly copies = new Map<string, Promise<Copy[]>>();

  constructor(
    private readonly root: string,
    /** The most that a new file or folder may allow. */
    private readonly mode: number,
    patience: Patience | undefined,
    private readonly whenMissing = "`cpr remote set` creates a new folder",
  ) {
    this.calls = new StorageCalls(
      {
        name: root,
        explain: (error) => `${messageOf(error)}.`,
        whenSilent: "Check that the drive is connected, and that the folder is available offline.",
      },
      patience,
    );
  }

  async createRoot(): Promise<void> {
    await this.calls.run(() => mkdir(this.root, { recursive: true, mode: this.mode }));
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return this.calls.run(async (signal) => {
      checkKey(key);
      const path = await this.find(key.split("/"), "file");
      if (!path) return undefined;
      const bytes = await ifPresent(readWhole(path, (size) => checkSize(this.root, key, size), this.transfer(signal)));
      if (!bytes) await this.checkRoot();
      return bytes;
    });
  }

  put(key: string, bytes: Uint8Array): Promise<void> {
    return this.calls.run(async (signal) => {
      checkKey(key);
      checkSize(this.root, key, bytes.length);
      await this.checkRoot();
      const folders = key.split("/").slice(0, -1);
      // One level at a time: a recursive mkdir would follow links, and would recreate the root of an unplugged drive.
      for (let depth = 1; depth <= folders.length; depth++) {
        const path = join(this.root, ...folders.slice(0, depth));
        if (await this.isThere(path, "folder")) continue;
        await mkdir(path, this.mode).catch((error) => {
          if (codeOf(error) !== "EEXIST") throw error;
        });
      }
      await writeWhole(join(this.root, key), bytes, this.mode & 0o666, this.transfer(signal));
    });
  }

  async *list(prefix: string): AsyncIterable<string> {
    yield* await this.calls.run(async (signal) => {
      checkPrefix(prefix);
      const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1);
      const keys: string[] = [];
      await this.closeToOthers(folder);
      if (await this.find(folder.split("/").slice(0, -1), "folder")) await this.walk(folder, prefix, keys, signal);
      // Last, so that a drive that went away during the walk does not give a short listing.
      await this.checkRoot();
      return keys;
    });
  }

  delete(key: string): Promise<void> {
    return this.calls.run(async () => {
      checkKey(key);
      const folder = await this.find(key.split("/").slice(0, -1), "folder");
      if (folder) {
        await ifPresent(unlink(join(this.root, key)));
        await this.deleteCopies(folder, basename(key));
      }
      await this.checkRoot();
    });
  }

  erase(prefix: string, isUnwanted: (name: string) => boolean): Promise<void> {
    // A sync client names a copy by adding to the name, and copies folders as well as files.
    const visit = async (folder: string, [next, ...rest]: string[]): Promise<void> => {
      for (const name of (await ifPresent(readdir(join(this.root, folder)))) ?? []) {
        const key = folder + name;
        const isListed = key.startsWith(prefix) && key.split("/").every(isStored);
        if (next && !name.startsWith(next)) continue;
        const stats = await ifPresent(lstat(join(this.root, key)));
        this.calls.moved();
        if (stats?.isDirectory()) await visit(`${key}/`, rest);
        else if (!next && !isListed && isUnwanted(name)) await ifPresent(unlink(join(this.root, key)));
      }
    };
    return this.calls.run(async () => {
      checkPrefix(prefix);
      await visit("", prefix.split("/").slice(0, -1));
      await this.checkRoot();
    });
  }

  async close(): Promise<void> {
    this.calls.close();
  }

  warnings(): Promise<string[]> {
    return this.calls.run(async () => {
      await this.checkRoot();
      const root = await realpath(this.root);
      if ((await stat(root)).dev === (await stat(dirname(root))).dev) return [];
      return [`${this.root} is a mount point, so without its drive it looks like an empty remote. Use a folder in it.`];
    });
  }

  private async walk(folder: string, prefix: string, keys: string[], signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const items = (await ifPresent(readdir(join(this.root, folder), { withFileTypes: true }))) ?? [];
    this.calls.moved();
    for (const item of items) {
      const key = folder + item.name;
      if (!key.startsWith(prefix) || !isStored(item.name)) continue;
      // On Windows, readdir calls every reparse point a link, OneDrive's files included. lstat tells them apart.
      const kind = item.isSymbolicLink() ? await ifPresent(lstat(join(this.root, key))) : item;
      if (kind?.isDirectory()) await this.walk(`${key}/`, prefix, keys, signal);
      else if (kind?.isFile()) keys.push(key);
    }
  }

  /** The path of `parts` under the root, or undefined when the root is there and they are not. */
  private async find(parts: string[], kind: "file" | "folder"): Promise<string | undefined> {
    let path = this.root;
    for (const [index, part] of parts.entries()) {
      path = join(path, part);
      if (await this.isThere(path, index === parts.length - 1 ? kind : "folder")) continue;
      await this.checkRoot();
      return undefined;
    }
    return path;
  }

  private async isThere(path: string, kind: "file" | "folder"): Promise<boolean> {
    const stats = await ifPresent(lstat(path));
    if (!stats) return false;
    if (kind === "file" ? stats.isFile() : stats.isDirectory()) return true;
    const problem = stats.isSymbolicLink() ? "is a symbolic link, which cpr does not follow" : `is not a ${kind}`;
    throw this.calls.failure(`${path} ${problem}. Move it out of the remote.`);
  }

  /** The root may hold other things, so it is the store's own top folder that keeps other users out. */
  private async closeToOthers(folder: string): Promise<void> {
    if (!folder || this.mode & 0o077) return;
    const path = join(this.root, folder.slice(0, folder.indexOf("/")));
    const stats = await lstat(path).catch(() => undefined);
    // Some drives have no modes.
    if (stats?.isDirectory() && stats.mode & 0o077) await chmod(path, stats.mode & 0o700).catch(() => {});
  }

  private async checkRoot(): Promise<void> {
    const stats = await ifPresent(stat(this.root));
    if (stats?.isDirectory()) return;
    throw this.calls.failure(
      stats
        ? "it is a file, not a folder."
        : `the folder does not exist. If it is on a drive, mount the drive; ${this.whenMissing}.`,
    );
  }

  /** A purged text must not live on in a file that no listing shows. Each folder is read once, however many keys go. */
  private async deleteCopies(folder: string, name: string): Promise<void> {
    const copies = this.copies.get(folder) ?? readdir(folder).then(copiesAmong, () => []);
    this.copies.set(folder, copies);
    for (const copy of await copies) {
      if (!copy.temporary && copy.original !== name) continue;
      const stats = await ifPresent(lstat(join(folder, copy.name)));
      if (!stats?.isFile() || (copy.temporary && Date.now() - stats.mtimeMs < ABANDONED_MS)) continue;
      await ifPresent(unlink(join(folder, copy.name)));
    }
  }

  private transfer(signal: AbortSignal): Transfer {
    return { signal, moved: () => this.calls.moved() };
  }
}
