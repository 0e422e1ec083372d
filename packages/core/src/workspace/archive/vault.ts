import { parseDocument } from "../../model/documents/document.ts";
import { appendBlock } from "../../model/documents/edit.ts";
import { archiveSchema } from "../../model/documents/schemas/plain.ts";
import { type FileRef, type Space, vaultFolder } from "../../model/spaces.ts";
import type { MemoryFiles } from "../memory/files.ts";
import { notArchived } from "./moves.ts";

export type ArchiveKind = "notes" | "tasks" | "recaps" | "scratchpad";

/** Named by the text's own day, never by today: two machines that tidy a week apart write the same file. */
export function archiveFile(space: Space, kind: ArchiveKind, day: string | undefined): FileRef {
  return { space, path: `${vaultFolder(space, "archive")}/${kind}${day ? `-${day}` : ""}.md` };
}

export interface Archived {
  archive: FileRef;
  text: string;
}

/** Adds each text to its archive, with nothing of who moved it or when. Call it inside the lock, before any removal. */
export function writeArchives(files: MemoryFiles, items: Archived[]): void {
  const byFile = new Map<string, { archive: FileRef; texts: string[] }>();
  for (const { archive, text } of items) {
    const group = byFile.get(files.absolute(archive)) ?? { archive, texts: [] };
    group.texts.push(text);
    byFile.set(files.absolute(archive), group);
  }
  for (const { archive, texts } of byFile.values()) {
    const title = archive.path.replace(/^.*\/|\.md$/g, "").replace("-", " of ");
    const document = parseDocument(archiveSchema, files.read(archive) ?? `# Archived ${title}\n`);
    const fresh = notArchived(document, texts);
    const gap = fresh.every((text) => /^[-*+]\s/.test(text)) ? "\n" : "\n\n";
    if (fresh.length > 0) files.write(archive, appendBlock(document, fresh.join(gap)).source);
  }
}
