import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { idIn } from "./config-file.ts";
import { approvedProjects } from "./home.ts";
import type { Project } from "./project.ts";

/** The approved folders with this project's id that its memory has left, as it does when a folder is renamed. */
export function formerRoots({ home, configFile, mainRoot }: Project): string[] {
  const id = idIn(configFile);
  const isLeft = (root: string): boolean => !existsSync(join(root, ".cpr")) || realpathSync.native(root) === mainRoot;
  return Object.entries(approvedProjects(home)).flatMap(([root, terms]) =>
    id && terms?.project === id && root !== mainRoot && isLeft(root) ? root : [],
  );
}
