import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync, type Stats } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { type NewFile, writeAllFlushed } from "../../../base/files/bulk.ts";
import { makeFolder, modeAt } from "../../../base/files/privacy.ts";
import { ifPresent } from "../../../base/files/read.ts";
import { renamePatiently, takeAfter } from "../../../base/files/write.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import type { Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import { SessionLedger } from "../../../workspace/memory/session-ledger.ts";
import type { Held } from "../report.ts";
import { type FolderState, savedAt, saveState, statOf } from "./state.ts";

const UPDATES_PER_LOCK = 250;

export interface Update {
  path: string;
  /** The hash that the file must still have. Undefined if it must still be absent. */
  expected: string | undefined;
  /** Undefined deletes the file. */
  text: string | undefined;
  base: string | undefined;
  /** The file is held back, and has edits that its base lacks. */
  isEdited?: boolean;
}

/**
 * Changes a file and its base together. Each new text waits in a staging folder until it is on the disk, and a deleted
 * file is moved there, so one rename both changes a file and records that it did.
 */
export class Journal {
  private readonly staging: string;
  /** Folders that took a file under the present lock, and so exist and lie behind no link. */
  private readonly entered = new Set<string>();

  constructor(
    private readonly files: MemoryFiles,
    private readonly space: Space,
    private readonly dir: string,
  ) {
    this.staging = join(dir, "incoming");
  }

  /** Saves the state with a note of these updates. No file changes yet. */
  async begin(state: FolderState, updates: Update[]): Promise<void> {
    if (updates.length > 0) makeFolder(this.staging);
    const replaced = new Map<NewFile, Stats>();
    const staged = updates.flatMap(({ path, text, expected }, index) => {
      if (text === undefined) return [];
      const target = this.files.absolute({ space: this.space, path });
      const existing = expected ? ifPresent(() => lstatSync(target)) : undefined;
      const file = { path: this.staged(index), data: text, mode: modeAt(target, existing?.mode) };
      if (existing) replaced.set(file, existing);
      return file;
    });
    await writeAllFlushed(this.staging, staged);
    for (const [{ path, mode }, existing] of replaced) if (mode) takeAfter(path, existing, mode);
    state.journal = updates.map(({ path, base, text }) => [path, base ?? null, text === undefined]);
    saveState(this.dir, state);
  }

  /** Carries out what `begin` noted, and gives the files their new bases. Returns the updates that were left out. */
  async carryOut(state: FolderState, updates: Update[]): Promise<Held[]> {
    const skipped: Held[] = [];
    const begun = savedAt(this.dir);
    for (let start = 0; start < updates.length; start += UPDATES_PER_LOCK) {
      const batch = updates.slice(start, start + UPDATES_PER_LOCK);
      const replaceAll = (): void => {
        this.entered.clear();
        for (const [offset, update] of batch.entries()) {
          const held = this.replace(update, this.staged(start + offset), state.bases, begun);
          if (held) skipped.push(held);
        }
      };
      const written = batch.map(({ path }) => ({ space: this.space, path }));
      await this.files.locked(this.space, () => new SessionLedger(this.files).writing(written, replaceAll));
    }
    return skipped;
  }

  /** Saves the state without its journal, and only then clears the staging folder, which that journal goes by. */
  end(state: FolderState): void {
    if (state.journal.length > 0) saveState(this.dir, Object.assign(state, { journal: [] }));
    if (existsSync(this.staging)) rmSync(this.staging, { recursive: true });
  }

  /** Gives each file that an interrupted run replaced its new base. It writes nothing. */
  replay({ journal, bases }: FolderState): void {
    for (const [index, [path, base, removal]] of journal.entries()) {
      if (existsSync(this.staged(index)) !== removal) continue;
      if (base) bases.set(path, { hash: base });
      else bases.delete(path);
    }
  }

  private replace(update: Update, staged: string, bases: FolderState["bases"], begun: number): Held | undefined {
    const { path, expected, text, base } = update;
    const file = { space: this.space, path };
    const target = this.files.absolute(file);
    const folder = dirname(target);
    try {
      const isFree = this.entered.has(folder) && !lstatSync(target, { throwIfNoEntry: false });
      // This also refuses a symbolic link, and on a disk that ignores case finds a file of another spelling.
      const current = isFree ? undefined : this.files.read(file);
      if ((current === undefined ? undefined : hashOf(current)) !== expected) {
        delete bases.get(path)?.stat;
        const reason = expected
          ? "It changed during the sync. The next one merges it."
          : "A file of this name has appeared, or one whose name differs only in case. If so, rename that one.";
        return { path, kind: "busy", reason };
      }
      const written = text === undefined ? undefined : lstatSync(staged);
      if (!written) renamePatiently(target, staged);
      else {
        if (!this.entered.has(folder)) makeFolder(folder);
        renamePatiently(staged, target);
        this.entered.add(folder);
      }
      if (base) bases.set(path, { hash: base });
      else bases.delete(path);
      if (text === undefined) this.removeEmptyFolders(path);
      else if (written && base && !update.isEdited)
        bases.set(path, { hash: base, stat: statIfUntouched(target, written, begun) });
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

  private staged(index: number): string {
    return this.staging + sep + index;
  }
}

/**
 * Spares the next sync from reading a file that was just put in place. Nobody could edit it before `begun`, so if it was
 * written earlier than that by the disk's own clock, however coarse, every edit gives it another time.
 */
function statIfUntouched(target: string, written: Stats, begun: number): string | undefined {
  const now = lstatSync(target, { throwIfNoEntry: false });
  const same = now?.ino === written.ino && now.size === written.size && now.mtimeMs === written.mtimeMs;
  return same && written.mtimeMs < begun ? statOf(now) : undefined;
}
