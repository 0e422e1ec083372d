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
}

const MEND = "Restore it from a backup, or delete it: a purge then no longer clears the remotes that you used before.";

const pathOf = (home: Home): string => join(home.stateDir, "remotes.json");

export function knownRemotes(home: Home): KnownRemotes {
  return { settled: [], former: [], ...readState<KnownRemotes>(pathOf(home), MEND) };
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
