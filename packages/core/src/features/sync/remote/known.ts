import { join } from "node:path";
import { withLock } from "../../../base/files/lock.ts";
import { readState } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import type { Home } from "../../../base/places/home.ts";

/** What this machine has learnt about remotes. The addresses are whole, so they may hold a password. */
export interface KnownRemotes {
  /** Those that name no server, and are known to mean their backend's default one. */
  settled: string[];
  /** The user's own earlier remotes, which a purge has to clear. */
  former: string[];
  /** The records of rotations that it has seen, each after its remote and a space. */
  rotations: string[];
}

/** Records of rotations that this machine keeps, so that taking them off the remote does not bring an old key back. */
export interface KeptRecords {
  all(): string[];
  add(records: string[]): Promise<void>;
}

const MEND = "Restore it from a backup, or delete it: a purge then no longer clears the remotes that you used before.";

const pathOf = (home: Home): string => join(home.stateDir, "remotes.json");

export function knownRemotes(home: Home): KnownRemotes {
  return { settled: [], former: [], rotations: [], ...readState<KnownRemotes>(pathOf(home), MEND) };
}

export function updateKnownRemotes(
  home: Home,
  list: keyof KnownRemotes,
  change: (addresses: string[]) => string[],
): Promise<void> {
  return withLock(`${pathOf(home)}.lock`, () => {
    const known = knownRemotes(home);
    writeAtomic(pathOf(home), JSON.stringify({ ...known, [list]: [...new Set(change(known[list]))] }));
  });
}

/** `scope` names all that shares one key. */
export function keptRecords(home: Home, scope: string): KeptRecords {
  const start = `${scope} `;
  return {
    all: () => knownRemotes(home).rotations.flatMap((each) => (each.startsWith(start) ? each.slice(start.length) : [])),
    add: (records) => updateKnownRemotes(home, "rotations", (all) => [...all, ...records.map((each) => start + each)]),
  };
}
