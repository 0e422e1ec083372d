import type { Entry } from "../../model/documents/document.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { CONFLICT_MARK } from "../../model/documents/stamp.ts";
import { conflictsOf } from "../../model/merge/conflicts.ts";
import { type FileRef, SPACES } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";
import type { MemoryReader } from "./reader.ts";

/** A conflict as it may be shown, with each version credited. */
export interface FiledConflict {
  /** Its entry's id, or one that follows from its file and its words. */
  id: string;
  file: FileRef;
  line: number;
  versions: Entry[];
}

export async function conflictsInFile(reader: MemoryReader, file: FileRef): Promise<FiledConflict[]> {
  const document = await reader.document(file);
  return (reader.attempt(() => conflictsOf(document)) ?? []).map(({ line, versions: found }) => {
    // Front matter is credited as one block.
    const versions = found.map((each) =>
      each.kind === "setting" ? { ...each, author: reader.credits.line(file, each.title) } : each,
    );
    const words = versions.map(({ text }) => text).sort();
    return { id: versions[0]?.id ?? derivedId([reader.label(file), ...words].join("\n")), file, line, versions };
  });
}

/** Those of every space. The text of conversations, which is most of memory and only ever grows, is not read. */
export async function readConflicts(files: MemoryFiles, reader: MemoryReader): Promise<FiledConflict[]> {
  const found: FiledConflict[] = [];
  for (const space of SPACES) {
    for (const file of reader.attempt(() => files.list(space, "", (folder) => folder !== "raw")) ?? []) {
      const isMarked = reader.attempt(() => files.read(file))?.includes(CONFLICT_MARK);
      if (isMarked) found.push(...(await conflictsInFile(reader, file)));
    }
  }
  return found;
}
