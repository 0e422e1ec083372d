import { derive, type Provider } from "../../base/container.ts";
import { type FileRef, type Space, vaultFolder } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";

/** What has been imported into a space, so that importing it again does not bring back what was deleted since. */
export const ledgerOf = (space: Space): FileRef => ({ space, path: `${vaultFolder(space, "archive")}/imports.md` });

/** Whether an agent's own notes have been imported, on any of the user's machines. They are followed from then on. */
export const followsNotes: Provider<() => boolean> = derive(
  (memory: MemoryFiles) => () => /^- MEMORY\.md /m.test(memory.read(ledgerOf("private")) ?? ""),
  [files],
);
