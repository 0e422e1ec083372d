import { CprError } from "../../base/errors.ts";
import type { Space } from "../../model/spaces.ts";

/** A file that a sync left out. It keeps its base, and its edits are merged later. */
export interface Held {
  path: string;
  kind: "secret" | "drop" | "unreadable" | "unwritable" | "name" | "leftover" | "busy";
  /** What is wrong and what to do, in whole sentences. */
  reason: string;
}

/** Changes that one person made on one machine, as they reached this folder. */
export interface Arrival {
  author: string;
  machine: string;
  paths: string[];
}

/** What one sync of one space did, or would do. Paths are from the space's folder. */
export interface SyncReport {
  /** Files that were written or deleted here. */
  pulled: string[];
  /** Files with changes that the remote did not have. */
  pushed: string[];
  /** How many commits were uploaded. */
  uploaded: number;
  restored: string[];
  held: Held[];
  conflicts: string[];
  /** What is wrong with the remote's contents. */
  problems: string[];
  arrivals: Arrival[];
}

export function emptyReport(): SyncReport {
  return {
    pulled: [],
    pushed: [],
    uploaded: 0,
    restored: [],
    held: [],
    conflicts: [],
    problems: [],
    arrivals: [],
  };
}

/** Paths are labels, such as `.cpr/TODO.md`. */
export interface SpaceResult extends SyncReport {
  space: Space;
  /** Without credentials. */
  remote: string;
  /** Why the space was left out. */
  paused: string | null;
  /** Why the sync did not finish. The rest of the result says what was done all the same. */
  error: string | null;
}

/** Why spaces were paused or failed, each reason once. */
export function failuresOf(results: SpaceResult[]): string[] {
  const reasons = results.flatMap(({ error, paused }) => error ?? (paused ? `Sync is paused. ${paused}` : []));
  return [...new Set(reasons)];
}

export function requireSynced(results: SpaceResult[], outcome = ""): void {
  const failures = failuresOf(results);
  if (failures.length > 0) throw new CprError([...failures, outcome].filter(Boolean).join("\n"));
}
