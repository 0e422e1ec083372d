import { makeFolder, writeInPlace } from "../../base/files/privacy.ts";
import type { Document } from "../../model/documents/document.ts";
import { piecesOf } from "../../model/merge/pieces.ts";
import { versionHash } from "../../model/merge/retired.ts";
import type { FileRef } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";
import { createdList, syncDir } from "./sync-location.ts";

/**
 * Call it under the write lock, after a command has edited a file. An entry may be deleted before any sync sees it, and
 * live on in a copy of the folder. This note lets the next sync retire it all the same.
 */
export function noteWritten(files: MemoryFiles, { space, path }: FileRef, before: Document, after: Document): void {
  // It is noted when the outbox is taken in.
  if (files.outbox(space)) return;
  const old = piecesOf(before);
  const [texts, ids] = [new Set(old.map(({ text }) => text)), new Set(old.map(({ part }) => part.id))];
  const lines = piecesOf(after)
    .filter(({ text, part }) => part.id && !texts.has(text))
    .map(({ text, part }) => `${[path, part.id, versionHash(text), ids.has(part.id) ? "" : "new"].join("\0")}\n`);
  const dir = syncDir(files.stateDir(space), space);
  makeFolder(dir);
  writeInPlace(createdList(dir), lines.join(""), "a");
}

/**
 * By path: every version that commands gave to entries that are new since the last sync. Those of older entries are left
 * out, since another machine may have come to the same version by itself.
 */
export function writtenVersions(notes: string[]): Map<string, string[]> {
  const written = new Map<string, string[]>();
  const fresh = new Set<string>();
  for (const [path = "", id = "", version, isNew] of notes.map((note) => note.split("\0"))) {
    if (isNew) fresh.add(id);
    // A file that had to be created again had gone missing, which deletes nothing.
    if (!version) written.delete(path);
    else if (fresh.has(id)) written.set(path, [...(written.get(path) ?? []), version]);
  }
  return written;
}
