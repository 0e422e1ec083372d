import { type Entry, fieldOf } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { wordsOf } from "../../model/documents/words.ts";
import { type FileRef, isCorrections, SPACES } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";
import type { MemoryReader } from "./reader.ts";

/** An entry as it may be shown, and where it is. */
export interface FiledEntry {
  id: string;
  text: string;
  file: FileRef;
  entry: Entry;
  /** False once it is done, resolved, superseded or archived. */
  live: boolean;
}

const RECORDS = /^(?:vault\/)?(?:events|sessions|raw)$/;
const RECORDS_OR_ARCHIVE = /^(?:vault|events|sessions|raw|archive)$/;

/** The entries of every space. With `archived`, also those that tidying has moved away. */
export async function readEntries(files: MemoryFiles, reader: MemoryReader, archived = false): Promise<FiledEntry[]> {
  const skipped = archived ? RECORDS : RECORDS_OR_ARCHIVE;
  const filed: FiledEntry[] = [];
  for (const space of SPACES) {
    for (const file of reader.attempt(() => files.list(space, "", (folder) => !skipped.test(folder))) ?? []) {
      if (isCorrections(file) || !reader.hasEntries(file)) continue;
      const { entries, parts, schema } = await reader.document(file);
      const superseded = supersededAmong(entries.filter(({ kind }) => kind === "decision"));
      const stamped = parts.filter(({ id, kind }) => id && kind === "text");
      for (const entry of [...entries.filter(({ kind }) => kind !== "use"), ...stamped]) {
        const over = schema.name === "archive" || entry.checked || superseded.has(entry) || fieldOf(entry, "resolved");
        filed.push({ id: idOf(entry), text: wordsOf(entry), file, entry, live: !over });
      }
    }
  }
  return filed;
}
