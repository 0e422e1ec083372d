import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { entriesIn, ifPresent, readText } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import { breathe } from "../../../base/parallel.ts";
import type { Purge } from "../../../model/commits/commit.ts";
import { pathHash } from "../../../model/commits/hash.ts";
import { scrub, scrubPath } from "../../../model/commits/purge.ts";
import { belongsTo, type FileRef, type Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";

// Sync purges the files that it carries. This is for the rest: backups, and files that it cannot read or name.

/** Every file in a space's folder, part of the memory or not. */
export function everyFileIn(files: MemoryFiles, space: Space): FileRef[] {
  const walk = (folder: string): FileRef[] =>
    (ifPresent(() => entriesIn(join(files.folder(space), folder))) ?? []).flatMap((item) => {
      const path = folder + item.name;
      if (item.name === ".git" || (space === "shared" && /^(?:private|\.state|\.gitignore)$/.test(path))) return [];
      return item.isDirectory() ? walk(`${path}/`) : item.isFile() ? [{ space, path }] : [];
    });
  return walk("");
}

/** What shows of a file that is not text: its ASCII, whatever the encoding. Undefined if it cannot be opened. */
export function glimpseOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8").replaceAll("\0", "");
  } catch {
    return undefined;
  }
}

/** Undefined once the file is clear, else why it is not. */
function clear(files: MemoryFiles, file: FileRef, purges: Purge[]): string | undefined {
  const [path, label] = [files.absolute(file), files.label(file)];
  const name = scrubPath(file.path, purges);
  if (name === undefined) return void rmSync(path, { force: true });
  let text: string;
  try {
    text = readText(path, label) ?? "";
  } catch (error) {
    if (!isExpected(error)) throw error;
    const glimpse = glimpseOf(path) ?? "";
    if (scrub(glimpse, purges) !== glimpse) return `${label} still holds the text. Delete it, or save it as UTF-8.`;
    // A file manager's own files are binary, and hold no notes.
    const matters = belongsTo(file.space, file.path) && purges.some(({ texts }) => texts.length > 0);
    if (matters) return `One file could not be searched: ${messageOf(error)}`;
    text = "";
  }
  const cleared = scrub(text, purges);
  if (cleared !== text) writeAtomic(path, cleared);
  return name === file.path ? undefined : `The name of ${label} holds the text. Rename it.`;
}

/** Clears all files, or `only` those with these path hashes. Returns why each that is left is, by its hash. */
export function clearFiles(
  files: MemoryFiles,
  space: Space,
  purges: Purge[],
  only?: string[],
): Promise<Map<string, string>> {
  return files.locked(space, async () => {
    const left = new Map<string, string>();
    const all = everyFileIn(files, space);
    const named = all.filter(({ path }) => only?.includes(pathHash(path)));
    // One that is missing may have been renamed.
    for (const file of named.length === only?.length ? named : all) {
      let reason: string | undefined;
      try {
        reason = clear(files, file, purges);
      } catch (error) {
        if (!isExpected(error)) throw error;
        reason = `One file still holds the text: ${messageOf(error)}.`;
      }
      if (reason) left.set(pathHash(file.path), scrub(reason, purges));
      await breathe();
    }
    return left;
  });
}
