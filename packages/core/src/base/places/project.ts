import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import {
  type Checkout,
  checkoutAt,
  isBare,
  isSubmodule,
  isTopOf,
  linkedWorktrees,
  submodulesUnder,
} from "./checkout.ts";
import { configIn, idIn } from "./config-file.ts";
import { approvedProjects, findHome, type Home } from "./home.ts";

export interface Project {
  /** The folder being worked in: where `.cprrc` is, else the git root, else the starting folder. */
  root: string;
  /** The folder that owns the memory and the approval: `root` in the main worktree, or in a bare repository. */
  mainRoot: string;
  /** Undefined before `cpr init`. */
  configFile: string | undefined;
  memoryDir: string;
  stateDir: string;
  checkout: Checkout | undefined;
  /** Whose approvals it was found by. */
  home: Home;
}

/** A folder and all that are above it, nearest first. */
export function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** A bare repository that holds its worktrees' memory. */
function bareAt(root: string): Checkout | undefined {
  const holds = ["worktrees", "HEAD", ".cpr"].every((name) => existsSync(join(root, name)));
  return holds ? { root, mainRoot: root, gitDir: root, commonDir: root } : undefined;
}

/** The folder that stands for all of a repository's worktrees. */
function sharedTop(checkout: Checkout, home: Home): string {
  const { root, mainRoot, commonDir, linked } = checkout;
  if (!linked || mainRoot !== root) return mainRoot;
  const approved = Object.keys(approvedProjects(home));
  const beside = dirname(commonDir);
  if (isBare(checkout)) {
    // Not in a worktree, which `git worktree remove` deletes with all that it holds, unless the memory is there already.
    const holder = linkedWorktrees(checkout).find((top) => approved.includes(top) && existsSync(join(top, ".cpr")));
    const top = isTopOf(commonDir, beside) ? beside : commonDir;
    return approved.includes(top) ? top : (holder ?? top);
  }
  // Git does not record whose `--separate-git-dir` a folder is.
  return [beside, ...approved.flatMap(upFrom)].find((folder) => isTopOf(commonDir, folder)) ?? root;
}

/** The settings of a folder in a worktree. Until they are committed, they are in only one of the worktrees. */
function configFor(root: string, shared: string, checkout: Checkout | undefined): string | undefined {
  const own = configIn(root) ?? (shared === root ? undefined : configIn(shared));
  if (own || !checkout || !existsSync(join(shared, ".cpr")) || !isBare(checkout)) return own;
  const others = linkedWorktrees(checkout).filter((top) => checkoutAt(top)?.commonDir === checkout.commonDir);
  return others.map((top) => configIn(join(top, relative(checkout.root, root)))).find(Boolean);
}

/** Whether a worktree is a project of its own: it was approved as one, or it has another id than the main one. */
function standsAlone(root: string, shared: string, home: Home): boolean {
  const id = idIn(configIn(root));
  if (id === undefined) return false;
  const approved = approvedProjects(home);
  if (approved[root]?.project === id && existsSync(join(root, ".cpr"))) return true;
  const sharedIds = [idIn(configIn(shared)), approved[shared]?.project].filter((each) => each !== undefined);
  return sharedIds.length > 0 && !sharedIds.includes(id);
}

/** The submodules that have no settings of their own, and so use this project's memory. */
export function ownSubmodules({ checkout, mainRoot, home }: Project): Checkout[] {
  const isOwn = ({ root }: Checkout): boolean => {
    const found = findProject(root, home);
    // Before `cpr init`, there are no settings to find.
    return found.configFile ? found.mainRoot === mainRoot : true;
  };
  return checkout?.mainRoot === mainRoot ? submodulesUnder(mainRoot).filter(isOwn) : [];
}

/** The other worktrees and the submodules that use this project's memory. Most clients read no settings across them. */
export function otherCheckouts(project: Project): Checkout[] {
  const { root, mainRoot, checkout, home } = project;
  if (!checkout) return [];
  const worktrees = [...new Set([checkout.mainRoot, ...linkedWorktrees(checkout)])].flatMap((top) => {
    const other = top === checkout.root ? undefined : checkoutAt(top);
    const twin = join(top, relative(checkout.root, root));
    const isOurs = other?.commonDir === checkout.commonDir && existsSync(twin);
    return isOurs && findProject(twin, home).mainRoot === mainRoot ? other : [];
  });
  return [...worktrees, ...ownSubmodules(project)];
}

/** Where `cpr init` puts the settings. It has to be a place where they can be committed. */
export function newConfigFile({ root, mainRoot, checkout }: Project): string {
  return join(checkout?.linked && isBare(checkout) ? root : mainRoot, ".cprrc");
}

export function findProject(cwd: string, home: Home = findHome(process.env)): Project {
  const start = realpathSync.native(cwd);
  const folders: string[] = [];
  let checkout: Checkout | undefined;
  for (const folder of upFrom(start)) {
    folders.push(folder);
    checkout = checkoutAt(folder) ?? bareAt(folder);
    if (checkout) break;
  }

  const top = checkout && sharedTop(checkout, home);
  const at = (root: string): Project => {
    const shared = checkout && top ? join(top, relative(checkout.root, root)) : root;
    const mainRoot = shared !== root && standsAlone(root, shared, home) ? root : shared;
    const memoryDir = join(mainRoot, ".cpr");
    const configFile = configFor(root, shared, checkout);
    return { root, mainRoot, configFile, memoryDir, stateDir: join(memoryDir, ".state"), checkout, home };
  };
  for (const folder of folders) {
    const project = at(folder);
    if (project.configFile) return project;
  }
  // A submodule without settings is part of the project around it. Any other repository there is not.
  const outer = checkout && isSubmodule(checkout.mainRoot) ? findProject(dirname(checkout.mainRoot), home) : undefined;
  return outer?.configFile ? outer : at(checkout?.root ?? start);
}
