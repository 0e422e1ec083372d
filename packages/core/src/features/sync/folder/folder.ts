import { lstatSync, readFileSync } from "node:fs";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { writeInPlace } from "../../../base/files/privacy.ts";
import { ifPresent } from "../../../base/files/read.ts";
import { breathe } from "../../../base/parallel.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import { belongsTo, isDerived, type Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import { createdList, syncDir } from "../../../workspace/memory/sync-location.ts";
import type { Held } from "../report.ts";
import { Journal, type Update } from "./journal.ts";
import { isSyncable } from "./paths.ts";
import { type Base, type FolderState, statOf } from "./state.ts";

/** FAT keeps times to two seconds. A file younger than that could change again and look the same. */
const SETTLED_MS = 2000;

export interface Scan {
  /** With the text of each file that differs from its base. */
  files: Map<string, Base & { text?: string }>;
  unreadable: Held[];
  /** Those of `files` that some tool left. They are read only so that a purge reaches them. */
  leftovers?: Set<string>;
  /** The files that commands created since the last sync, and their notes for `writtenVersions`. */
  created: string[];
}

/** One space's files, as sync reads and replaces them. */
export class SyncFolder {
  readonly dir: string;
  private readonly journal: Journal;

  constructor(
    private readonly files: MemoryFiles,
    readonly space: Space,
  ) {
    this.dir = syncDir(files.stateDir(space), space);
    this.journal = new Journal(files, space, this.dir);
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
          const stat = statOf(stats);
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

  /**
   * A scan that takes L3 to be as it was, apart from `arriving`, so that it does not cost a look at every file. Edits that
   * it passes over wait for the next sync. Undefined if it meets one, as half of a move must not be committed.
   */
  glance({ bases, current }: FolderState, schemas: SchemaRegistry, arriving: string[] = []): Promise<Scan | undefined> {
    return this.files.locked(this.space, () => {
      const isAsSynced = (path: string): boolean => {
        const text = this.read(path);
        return (text === undefined ? undefined : hashOf(text)) === bases.get(path)?.hash;
      };
      if (!current || this.created().length > 0 || !arriving.every(isAsSynced)) return undefined;
      for (const path of bases.keys()) if (schemas.isBriefed(path) && !isAsSynced(path)) return undefined;
      return { files: bases, unreadable: [], created: [] };
    });
  }

  /** A file's present text, if it can be read. */
  read(path: string): string | undefined {
    try {
      return this.files.read({ space: this.space, path });
    } catch (error) {
      if (!isExpected(error)) throw error;
      return undefined;
    }
  }

  /** Forgets the created files that a scan saw, once the state has them. */
  private async forgetCreated({ created }: Scan): Promise<void> {
    if (created.length === 0) return;
    await this.files.locked(this.space, () => {
      const later = this.created().slice(created.length);
      writeInPlace(createdList(this.dir), later.map((path) => `${path}\n`).join(""), "w");
    });
  }

  /** Saves the state and updates the files, one batch after another. Returns the updates that were left out. */
  async apply(state: FolderState, batches: Update[][], scan?: Scan): Promise<Held[]> {
    let skipped: Held[] = [];
    const { current } = state;
    for (const [index, updates] of batches.entries()) {
      state.current &&= updates.length === 0;
      await this.journal.begin(state, updates);
      // Before any file takes in an entry: deleting one from a file that still counts as created would not hold.
      if (scan && index === 0) await this.forgetCreated(scan);
      skipped = skipped.concat(await this.journal.carryOut(state, updates));
      state.current = current && skipped.length === 0 && index === batches.length - 1;
      this.journal.end(state);
    }
    return skipped;
  }

  /** Takes account of what an interrupted run did to the files. */
  recover(state: FolderState, dryRun = false): void {
    this.journal.replay(state);
    if (!dryRun) this.journal.end(state);
  }

  private created(): string[] {
    return (ifPresent(() => readFileSync(createdList(this.dir), "utf8")) ?? "").split("\n").slice(0, -1);
  }
}
