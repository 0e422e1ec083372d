import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { linkedWorktrees } from "../../base/places/checkout.ts";
import { findProject, type Project } from "../../base/places/project.ts";
import { isWithin } from "../../model/shell/paths.ts";

/** The project's folder in the main worktree and in each linked one. */
export function projectFolders({ root, mainRoot, checkout }: Project): string[] {
  if (!checkout) return [root];
  const linked = linkedWorktrees(checkout).map((top) => join(top, relative(checkout.root, root)));
  return [...new Set([mainRoot, root, ...linked])];
}

/** Whether work in `folder` is this project's. A folder inside it may be a project or a repository of its own. */
export function belongsToProject(project: Project, folders: readonly string[], folder: string): boolean {
  if (folders.includes(folder)) return true;
  if (!folders.some((root) => isWithin(root, folder))) return false;
  return !existsSync(folder) || findProject(folder).memoryDir === project.memoryDir;
}
