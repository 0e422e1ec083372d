import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Checkout, checkoutAt } from "./checkout.ts";

const CONFIG_NAMES = [".cprrc", ".cprrc.json", ".cprrc.yaml", ".cprrc.yml"];

export interface Project {
  /** The folder being worked in: where `.cprrc` is, else the git root, else the starting folder. */
  root: string;
  /** The same folder in the main worktree, which owns the memory and the approval. */
  mainRoot: string;
  /** Undefined before `cpr init`. */
  configFile: string | undefined;
  memoryDir: string;
  stateDir: string;
  checkout: Checkout | undefined;
}

function configIn(folder: string): string | undefined {
  return CONFIG_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
}

export function findProject(cwd: string): Project {
  const start = realpathSync.native(cwd);
  const folders = [start];
  let checkout = checkoutAt(start);
  for (let folder = start; !checkout && dirname(folder) !== folder; ) {
    folder = dirname(folder);
    folders.push(folder);
    checkout = checkoutAt(folder);
  }

  const at = (root: string): Project => {
    const mainRoot = checkout ? join(checkout.mainRoot, relative(checkout.root, root)) : root;
    const memoryDir = join(mainRoot, ".cpr");
    const configFile = configIn(root) ?? (mainRoot === root ? undefined : configIn(mainRoot));
    return { root, mainRoot, configFile, memoryDir, stateDir: join(memoryDir, ".state"), checkout };
  };
  for (const folder of folders) {
    const project = at(folder);
    if (project.configFile) return project;
  }
  return at(checkout?.root ?? start);
}
