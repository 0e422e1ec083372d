import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import type { Purge } from "../../../model/commits/commit.ts";
import { hashOf } from "../../../model/commits/hash.ts";

/** The version that a file is based on. History has everything in it. */
export interface Base {
  hash: string;
  /** While the file's metadata reads the same, it still has this hash. */
  stat?: string;
}

/** An update that may or may not have happened: the file's new base, and whether the file itself is being deleted. */
export type JournalEntry = [path: string, base: string | null, removal: boolean];

/** What one folder knows about its sync. It is always saved whole. */
export interface FolderState {
  /** Several only when they hold the same files. */
  heads: string[];
  bases: Map<string, Base>;
  /** Files that were there before this folder's first pull, and have not been merged yet. */
  unbased: string[];
  journal: JournalEntry[];
  /** Whether every file was brought up to date with the heads. */
  current: boolean;
  conflicts: string[];
  /** Those that this folder has taken in. */
  purges: Purge[];
  /** One of them has still to be carried out, here or on the remote. */
  sweep: boolean;
  /** The team's remote, as `.cprrc` named it when this folder joined it. */
  team?: string;
  /** The name of the remote, if it was encrypted. */
  encrypted?: string;
  /** The name of a remote that this folder encrypted, until its old versions and copies are deleted. */
  plainCopies?: string;
}

export function emptyState(): FolderState {
  return {
    heads: [],
    bases: new Map(),
    unbased: [],
    journal: [],
    current: true,
    conflicts: [],
    purges: [],
    sweep: false,
  };
}

/** A missing or damaged state reads as that of a folder that never synced. */
export function loadState(dir: string): FolderState {
  const text = ifPresent(() => readFileSync(join(dir, "state"), "utf8")) ?? "";
  const json = text.slice(33);
  if (!text.startsWith(`${hashOf(json)} `)) return emptyState();
  const saved = JSON.parse(json);
  return { ...saved, bases: new Map(saved.bases) };
}

export function saveState(dir: string, state: FolderState): void {
  const json = JSON.stringify({ ...state, bases: [...state.bases] });
  writeAtomic(join(dir, "state"), `${hashOf(json)} ${json}`);
}
