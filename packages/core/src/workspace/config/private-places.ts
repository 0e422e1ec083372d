import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { closeToOthers, keepPrivate } from "../../base/files/privacy.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";

/** Keeps the key and all that is private from other users, and mends what was left open. */
export function guardHome({ configFile, approvalsFile, userDir, storeDir, stateDir }: Home): void {
  for (const path of [configFile, approvalsFile, userDir, storeDir, stateDir]) {
    keepPrivate(path);
    // People link these to where they keep their dotfiles.
    if (existsSync(path)) closeToOthers(realpathSync.native(path));
  }
}

/** The same for a project. A folder that this user never approved is left as it is. */
export function guardProject({ memoryDir, stateDir }: Project, isOwn: boolean): void {
  const paths = [join(memoryDir, "private"), stateDir];
  keepPrivate(...paths);
  if (isOwn) paths.forEach(closeToOthers);
}
