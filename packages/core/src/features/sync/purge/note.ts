import { join } from "node:path";
import { readState } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import type { Space } from "../../../model/spaces.ts";
import type { Route } from "../routes.ts";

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

export const placeOf = ({ name, team }: Pick<Route, "name" | "team">): string => `${team ? "team" : "own"} ${name}`;

const pathOf = (stateDir: string, space: Space): string => join(stateDir, "sync", `${space}-purges.json`);

export function readPurgeNote(stateDir: string, space: Space): PurgeNote {
  const saved = readState<PurgeNote>(pathOf(stateDir, space), "Delete it, and the next sync clears every place again.");
  return saved?.left && Array.isArray(saved.done) ? saved : { ids: "", done: [], left: {} };
}

export function writePurgeNote(stateDir: string, space: Space, note: PurgeNote): void {
  writeAtomic(pathOf(stateDir, space), JSON.stringify(note));
}

export function undoneIn({ left }: PurgeNote): string[] {
  return Object.values(left).flatMap((reasons) => reasons.map((reason) => `A purge is not complete. ${reason}`));
}
