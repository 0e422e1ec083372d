import { readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import type { Purge } from "../../../model/commits/commit.ts";
import { sealed, unsealed } from "../../../model/commits/hash.ts";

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
  /** The commit that L1 and L2 were taken from, while the rest of the first pull is still to come. */
  preview?: string;
  journal: JournalEntry[];
  /** Whether every file was brought up to date with the heads. */
  current: boolean;
  /** Whether the files, as their bases have them, were found to quote nothing that is withdrawn from the team. */
  vetted?: boolean;
  conflicts: string[];
  /** Those that this folder has taken in. */
  purges: Purge[];
  /** One of them has still to be carried out, here or on the remote. */
  sweep: boolean;
  /** The team's remote, as `.cprrc` named it when this folder joined it. */
  team?: string;
  /** The name of the remote, if it was encrypted. */
  encrypted?: string;
  /** The id of the key that it last synced with, if a rotation brought that in. */
  rotatedTo?: string;
  /** The latest commits that it took from an encrypted remote. */
  taken?: string[];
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

/** All that is known without the bases, which grow with the store. */
export type Summary = Omit<FolderState, "bases">;

const stateFile = (dir: string): string => join(dir, "state");

/** A missing or damaged state reads as that of a folder that never synced. */
export function loadState(dir: string): FolderState {
  const [summary, ...rest] = linesOf(dir).map(unsealed);
  if (!summary || rest.includes(undefined)) return emptyState();
  // Format 1 has the bases on the first line.
  const saved = { ...summary, ...rest[0] } as Summary & { bases?: [string, Base][] };
  return saved.bases ? { ...saved, bases: new Map(saved.bases) } : emptyState();
}

export function loadSummary(dir: string): Summary {
  return (unsealed(linesOf(dir)[0]) as Summary | undefined) ?? emptyState();
}

export function saveState(dir: string, { bases, ...summary }: FolderState): void {
  writeAtomic(stateFile(dir), `${sealed(summary)}\n${sealed({ bases: [...bases] })}`);
}

/** When the state was last saved, by the clock of the disk that it is on. */
export function savedAt(dir: string): number {
  return statSync(stateFile(dir)).mtimeMs;
}

export function statOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

function linesOf(dir: string): [Buffer, ...Buffer[]] {
  const bytes = ifPresent(() => readFileSync(stateFile(dir))) ?? Buffer.alloc(0);
  const end = bytes.indexOf("\n");
  return end < 0 ? [bytes] : [bytes.subarray(0, end), bytes.subarray(end + 1)];
}
