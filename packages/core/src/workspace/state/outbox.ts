import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { CprError, codeOf } from "../../base/errors.ts";
import { keepPrivate } from "../../base/files/privacy.ts";
import { entriesIn, fingerprint, readCache } from "../../base/files/read.ts";
import { writeAtomic, writeCache } from "../../base/files/write.ts";
import type { Project } from "../../base/places/project.ts";
import { isWalledOff, isWritable } from "../../base/places/sandbox.ts";
import type { FileRef, Space } from "../../model/spaces.ts";
import type { OutboxPlaces } from "./outbox-places.ts";

function isOwnFolder(path: string): boolean {
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  return Boolean(stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid));
}

/**
 * A folder where a sandboxed command leaves its edits: each file as it is to be, under `edited/`, and as it was, under
 * `base/`. Whatever next opens the project from outside the sandbox merges them into the memory.
 */
export class Outbox {
  constructor(readonly folder: string) {
    keepPrivate(folder);
  }

  path(version: "edited" | "base", { space, path }: FileRef): string {
    return join(this.folder, version, space, path);
  }

  /** Whether cpr made it, here. No clone or archive can reproduce a file's fingerprint. */
  isGenuine(): boolean {
    const ignore = join(this.folder, ".gitignore");
    return (
      isOwnFolder(this.folder) && existsSync(ignore) && readCache(join(this.folder, "seal")) === fingerprint(ignore)
    );
  }

  /** Holds off other writers, and whoever takes it in. */
  async locked<T>(work: () => T | Promise<T>, waitMs?: number): Promise<T> {
    const { withLock } = await import("../../base/files/lock.ts");
    for (let entered = false; ; ) {
      const enter = (): T | Promise<T> => {
        entered = true;
        return work();
      };
      try {
        return await withLock(join(this.folder, "lock"), enter, waitMs);
      } catch (error) {
        // It was taken in and removed during the wait.
        if (entered || codeOf(error) !== "ENOENT" || !existsSync(dirname(this.folder))) throw error;
      }
    }
  }

  /** Like `locked`, and makes the outbox if it is not there. */
  writing<T>(work: () => T | Promise<T>, waitMs?: number): Promise<T> {
    return this.locked(() => {
      this.seal();
      return work();
    }, waitMs);
  }

  /** `current` gives the file's text before this edit. */
  put(file: FileRef, text: string, current: () => string | undefined): void {
    this.seal();
    const base = this.has(file) ? undefined : current();
    if (base !== undefined) writeAtomic(this.path("base", file), base);
    writeAtomic(this.path("edited", file), text);
  }

  private seal(): void {
    if (this.isGenuine()) return;
    if (!isOwnFolder(this.folder) || ["edited", "base"].some((name) => existsSync(join(this.folder, name)))) {
      throw new CprError(`${this.folder} was not made by cpr on this machine. Move it away and try again.`);
    }
    const ignore = join(this.folder, ".gitignore");
    writeAtomic(ignore, "*\n");
    writeAtomic(join(this.folder, "seal"), JSON.stringify(fingerprint(ignore)));
  }

  has(file: FileRef): boolean {
    return existsSync(this.path("edited", file)) && this.isGenuine();
  }

  /** The paths of a space's edited files. */
  list(space: Space): string[] {
    const below = (path: string): string[] =>
      entriesIn(this.path("edited", { space, path })).flatMap((item) => {
        const inner = path ? `${path}/${item.name}` : item.name;
        return item.isDirectory() ? below(inner) : item.isFile() && !item.name.startsWith(".") ? inner : [];
      });
    return this.isGenuine() && isOwnFolder(this.path("edited", { space, path: "" })) ? below("") : [];
  }
}

/** A sandboxed process's way to its outbox, which lies in the start folder: the one place sure to be writable. */
export class Outboxes {
  readonly own: Outbox | undefined;
  private readonly walledOff: Record<"user" | "project", boolean>;

  constructor(
    { stateDir, home }: Project,
    private readonly places: OutboxPlaces,
  ) {
    const host = places.hosts.find((folder) => existsSync(folder) && isWritable(folder));
    this.own = host === undefined ? undefined : new Outbox(join(host, places.name));
    this.walledOff = { user: isWalledOff(home.stateDir), project: isWalledOff(stateDir) };
  }

  /** The one that takes this process's edits, if it cannot write to the space. */
  insteadOf(space: Space): Outbox | undefined {
    return this.walledOff[space === "user" ? "user" : "project"] ? this.own : undefined;
  }

  /** Lets a session that starts elsewhere in the project find it, even if no hook saw this one start. */
  announce(): void {
    if (!this.own || !this.walledOff.project) return;
    const [host, { board }] = [dirname(this.own.folder), this.places];
    try {
      mkdirSync(board, { recursive: true, mode: 0o700 });
      if (isOwnFolder(board)) writeCache(join(board, checksum(host).toString(36)), host);
    } catch {
      // A hook that runs in that folder finds it all the same.
    }
  }
}

/** Takes down the notes of outboxes that are gone. */
export function clearBoard({ name, board }: OutboxPlaces): void {
  if (!isOwnFolder(board)) return;
  for (const note of readdirSync(board).map((each) => join(board, each))) {
    if (!existsSync(join(String(readCache(note)), name))) rmSync(note, { force: true });
  }
  if (readdirSync(board).length === 0) rmSync(board, { recursive: true, force: true });
}
