import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { makeFolder, modeAt, writeInPlace } from "../../../base/files/privacy.ts";
import { ifPresent } from "../../../base/files/read.ts";
import { renamePatiently, takeAfter } from "../../../base/files/write.ts";
import { breathe, inParallel } from "../../../base/parallel.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import { belongsTo, isDerived, type Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import { createdList, syncDir } from "../../../workspace/memory/sync-location.ts";
import type { Held } from "../report.ts";
import { isSyncable } from "./paths.ts";
import { type Base, type FolderState, saveState } from "./state.ts";

/** FAT keeps times to two seconds. A file younger than that could change again and look the same. */
const SETTLED_MS = 2000;
const UPDATES_PER_LOCK = 250;

export interface Scan {
  /** With the text of each file that differs from its base. */
  files: Map<string, Base & { text?: string }>;
  unreadable: Held[];
  /** Those of `files` that some tool left. They are read only so that a purge reaches them. */
  leftovers?: Set<string>;
  /** The files that commands created since the last sync, and their notes for `writtenVersions`. */
  created: string[];
}

export interface Update {
  path: string;
  /** The hash that the file must still have. Undefined if it must still be absent. */
  expected: string | undefined;
  /** Undefined deletes the file. */
  text: string | undefined;
  base: string | undefined;
}

/** One space's files, as sync reads and replaces them. */
export class SyncFolder {
  readonly dir: string;
  private readonly staging: string;

  constructor(
    private readonly files: MemoryFiles,
    readonly space: Space,
  ) {
    this.dir = syncDir(files.stateDir(space), space);
    this.staging = join(this.dir, "incoming");
  }

  /** Under the write lock, so that text on its way from one file to another is seen in exactly one. */
  scan(bases: ReadonlyMap<string, Base>): Promise<Scan> {
    return this.files.locked(this.space, async () => {
      const found = this.files.walk(this.space);
      const copies = found.leftovers.filter(({ path }) => belongsTo(this.space, path));
      const leftovers = new Set(copies.map(({ path }) => path));
      const scan: Scan = { files: new Map(), unreadable: [], leftovers, created: this.created() };
      const settled = Date.now() - SETTLED_MS;
      for (const file of [...found.memory, ...copies]) {
        const { path } = file;
        const base = leftovers.has(path) ? undefined : bases.get(path);
        if (!base && isDerived(file)) continue;
        if (!base && !isSyncable(file)) {
          scan.unreadable.push({ path, kind: "name", reason: "Not every system can store this name. Rename it." });
          continue;
        }
        try {
          const stats = lstatSync(this.files.absolute(file));
          const stat = `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
          const text = base?.stat === stat ? undefined : this.files.read(file);
          if (text === undefined) {
            if (base) scan.files.set(path, base);
            continue;
          }
          const hash = hashOf(text);
          const known = { hash, stat: stats.ctimeMs < settled ? stat : undefined };
          scan.files.set(path, hash === base?.hash ? known : { ...known, text });
        } catch (error) {
          if (!isExpected(error)) throw error;
          scan.unreadable.push({ path, kind: "unreadable", reason: messageOf(error) });
        }
        await breathe();
      }
      return scan;
    });
  }

  /** Forgets the created files that a scan saw, once the state has them. */
  private async forgetCreated({ created }: Scan): Promise<void> {
    if (created.length === 0) return;
    await this.files.locked(this.space, () => {
      const later = this.created().slice(created.length);
      writeInPlace(createdList(this.dir), later.map((path) => `${path}\n`).join(""), "w");
    });
  }

  /**
   * Saves the state and updates the files. Each new text waits in a staging folder, and a deleted file is moved there,
   * so one rename both changes a file and records that it did. Returns the updates that were left out.
   */
  async apply(state: FolderState, updates: Update[], scan: Scan): Promise<Held[]> {
    const skipped: Held[] = [];
    if (updates.length > 0) makeFolder(this.staging);
    // Waiting for the disk is most of a first pull, and it can flush many files at once.
    await inParallel(updates.entries(), async ([index, { path, text, expected }]) => {
      if (text === undefined) return;
      const target = this.files.absolute({ space: this.space, path });
      const existing = expected ? ifPresent(() => lstatSync(target)) : undefined;
      const mode = modeAt(target, existing?.mode);
      await writeFile(this.staged(index), text, { flush: true, mode });
      if (existing && mode) takeAfter(this.staged(index), existing, mode);
    });
    state.journal = updates.map(({ path, base, text }) => [path, base ?? null, text === undefined]);
    const { current } = state;
    state.current &&= updates.length === 0;
    saveState(this.dir, state);
    // Before any file takes in an entry: deleting one from a file that still counts as created would not hold.
    await this.forgetCreated(scan);
    for (let start = 0; start < updates.length; start += UPDATES_PER_LOCK) {
      await this.files.locked(this.space, () => {
        for (const [offset, update] of updates.slice(start, start + UPDATES_PER_LOCK).entries()) {
          const held = this.replace(update, this.staged(start + offset));
          if (held) skipped.push(held);
        }
      });
    }
    state.current = current && skipped.length === 0;
    this.recover(state);
    return skipped;
  }

  /** Gives each file that the journal's run replaced its new base. */
  recover(state: FolderState): void {
    if (this.readJournal(state)) saveState(this.dir, state);
    if (existsSync(this.staging)) rmSync(this.staging, { recursive: true });
  }

  /** As `recover`, but it writes nothing. False if the journal was empty. */
  readJournal(state: FolderState): boolean {
    const { journal } = state;
    for (const [index, [path, base, removal]] of journal.entries()) {
      if (existsSync(this.staged(index)) !== removal) continue;
      if (base) state.bases.set(path, { hash: base });
      else state.bases.delete(path);
    }
    state.journal = [];
    return journal.length > 0;
  }

  private replace({ path, expected, text }: Update, staged: string): Held | undefined {
    const file = { space: this.space, path };
    const target = this.files.absolute(file);
    try {
      // This also refuses a symbolic link, and on a disk that ignores case finds a file of another spelling.
      const current = this.files.read(file);
      if ((current === undefined ? undefined : hashOf(current)) !== expected) {
        const reason = expected
          ? "It changed during the sync. The next one merges it."
          : "A file of this name has appeared, or one whose name differs only in case. If so, rename that one.";
        return { path, kind: "busy", reason };
      }
      if (text === undefined) {
        renamePatiently(target, staged);
        this.removeEmptyFolders(path);
      } else {
        makeFolder(dirname(target));
        renamePatiently(staged, target);
      }
      return undefined;
    } catch (error) {
      if (!isExpected(error)) throw error;
      return { path, kind: "unwritable", reason: messageOf(error) };
    }
  }

  /** A folder's name may hold words that were purged. */
  private removeEmptyFolders(removed: string): void {
    for (let path = posix.dirname(removed); path.includes("/"); path = posix.dirname(path)) {
      const folder = this.files.absolute({ space: this.space, path });
      if (readdirSync(folder).length > 0) return;
      rmdirSync(folder);
    }
  }

  private created(): string[] {
    return (ifPresent(() => readFileSync(createdList(this.dir), "utf8")) ?? "").split("\n").slice(0, -1);
  }

  private staged(index: number): string {
    return join(this.staging, String(index));
  }
}
