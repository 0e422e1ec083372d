import { join } from "node:path";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import type { Space } from "../../model/spaces.ts";

/** How far a project has got with a space's purges. If the note is lost, every place is cleared again. */
export interface PurgeNote {
  /** Of the purges that it is about. */
  ids: string;
  /** The places that are clear. */
  done: string[];
  /** By place, why it is not, in whole sentences. */
  left: Record<string, string[]>;
  /** Hashes of the paths of the files that are still to be cleared, since a name may hold the text. */
  files?: string[];
}

const pathOf = (stateDir: string, space: Space): string => join(stateDir, "sync", `${space}-purges.json`);

export function readPurgeNote(stateDir: string, space: Space): PurgeNote {
  const saved = readCache<PurgeNote>(pathOf(stateDir, space));
  return saved?.left && Array.isArray(saved.done) ? saved : { ids: "", done: [], left: {} };
}

export function writePurgeNote(stateDir: string, space: Space, note: PurgeNote): void {
  writeCache(pathOf(stateDir, space), note);
}

export function undoneIn({ left }: PurgeNote): string[] {
  return Object.values(left).flatMap((reasons) => reasons.map((reason) => `A purge is not complete. ${reason}`));
}
