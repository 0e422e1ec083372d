import { existsSync, mkdirSync } from "node:fs";
import { DECISIONS, type FileRef, MEMORY, NOTES, PROFILE, SCRATCHPAD, TODO } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { templateFor } from "../../workspace/memory/templates.ts";

/** Makes `.cpr/` and its `.state/`, which is the sign that a folder is set up. */
export function createMemoryFolder(files: MemoryFiles): void {
  files.create();
  mkdirSync(files.stateDir("shared"), { recursive: true });
}

export function absentStarterFiles(files: MemoryFiles): FileRef[] {
  return [MEMORY, TODO, DECISIONS, NOTES, SCRATCHPAD, PROFILE].filter((file) => !existsSync(files.absolute(file)));
}

/** Writes the template of each main file that is absent, and returns those files. */
export async function writeStarterFiles(files: MemoryFiles): Promise<FileRef[]> {
  const absent = absentStarterFiles(files);
  for (const file of absent) await files.update(file, (text) => text ?? templateFor(file));
  return absent;
}
