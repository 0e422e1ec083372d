import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { derive, type Provider } from "../../base/container.ts";
import { filesBelow } from "../../base/files/below.ts";
import { fingerprint, readCache } from "../../base/files/read.ts";
import { type FileRef, type Space, vaultFolder } from "../../model/spaces.ts";
import { stateDir } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";

/** What has been imported into a space, so that importing it again does not bring back what was deleted since. */
export const ledgerOf = (space: Space): FileRef => ({ space, path: `${vaultFolder(space, "archive")}/imports.md` });

/** Whether an agent's own notes have been imported, on any of the user's machines. They are followed from then on. */
export const followsNotes: Provider<() => boolean> = derive(
  (memory: MemoryFiles) => () => /^- MEMORY\.md /m.test(memory.read(ledgerOf("private")) ?? ""),
  [files],
);

/** Where `Imports.follow` lists the places that the agents keep their notes in. */
export const followedList = (folder: string): string => join(folder, "cache", "followed.json");

/** Changes when those notes do, and loads no agent to find out. */
export const notesStamp: Provider<() => string> = derive(
  (folder: string) => (): string => {
    const places = [readCache<string[]>(followedList(folder)) ?? []].flat().map(String);
    const paths = [...places, ...places.flatMap((place) => filesBelow(place))];
    return String(checksum(paths.map((path) => `${path} ${fingerprint(path)}`).join()));
  },
  [stateDir],
);
