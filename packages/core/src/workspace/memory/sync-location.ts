import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeInPlace } from "../../base/files/privacy.ts";
import type { Space } from "../../model/spaces.ts";

/** Where a space's history and sync state go, given its `.state/`. */
export function syncDir(stateDir: string, space: Space): string {
  return join(stateDir, "sync", space);
}

export function createdList(dir: string): string {
  return join(dir, "created");
}

/**
 * Call it under the write lock, before a command creates a file. If the file had gone missing, what the new one lacks
 * is then restored rather than taken as deleted.
 */
export function noteCreated(stateDir: string, space: Space, path: string): void {
  const dir = syncDir(stateDir, space);
  if (existsSync(dir)) writeInPlace(createdList(dir), `${path}\n`, "a");
}
