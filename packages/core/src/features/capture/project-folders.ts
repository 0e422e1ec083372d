import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { linkedWorktrees } from "../../base/places/checkout.ts";
import { idIn } from "../../base/places/config-file.ts";
import { formerRoots } from "../../base/places/former-roots.ts";
import { KnownFolders } from "../../base/places/known-folders.ts";
import { findProject, type Project } from "../../base/places/project.ts";
import { isWithin } from "../../model/shell/paths.ts";

const isOwn = ({ home, memoryDir }: Project, folder: string): boolean =>
  !existsSync(folder) || findProject(folder, home).memoryDir === memoryDir;

/** The project's folder in each worktree, those that are gone included, and under the names that it had before. */
export function projectFolders(project: Project): string[] {
  const { root, mainRoot, checkout, configFile, home } = project;
  const linked = checkout ? linkedWorktrees(checkout).map((top) => join(top, relative(checkout.root, root))) : [];
  const id = idIn(configFile);
  const earlier = id ? [...formerRoots(project), ...new KnownFolders(home, id).list("roots")] : [];
  const others = [...new Set([...linked, ...earlier])].filter((folder) => folder !== root && isOwn(project, folder));
  return [...new Set([mainRoot, root, ...others])];
}

/** Whether work in `folder` is this project's. A folder inside it may be a project or a repository of its own. */
export function belongsToProject(project: Project, folders: readonly string[], folder: string): boolean {
  return folders.includes(folder) || (folders.some((root) => isWithin(root, folder)) && isOwn(project, folder));
}

/** Git forgets a worktree when it is removed, and a killed session of it may still have to be captured. */
export function rememberFolders({ home, configFile, mainRoot }: Project, folders: readonly string[]): void {
  const id = idIn(configFile);
  if (id)
    new KnownFolders(home, id).add(
      "roots",
      folders.filter((folder) => folder !== mainRoot),
    );
}
