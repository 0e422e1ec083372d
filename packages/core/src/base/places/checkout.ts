import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ifPresent } from "../files/read.ts";
import { git } from "./git.ts";

/** A git working tree, read from its files: starting git would double a hook's time. */
export interface Checkout {
  root: string;
  /** The main worktree's root, which is `root` unless this is a linked worktree. */
  mainRoot: string;
  gitDir: string;
  /** Holds what worktrees share, such as `info/exclude`. */
  commonDir: string;
}

function firstLine(path: string): string | undefined {
  return ifPresent(() => readFileSync(path, "utf8").trim());
}

function real(from: string, path: string | undefined): string | undefined {
  return path === undefined ? undefined : ifPresent(() => realpathSync.native(resolve(from, path)));
}

/** The checkout whose top folder is `root`, if it is one. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = join(root, ".git");
  if (!existsSync(dotGit)) return undefined;
  if (statSync(dotGit).isDirectory()) {
    // An agent's sandbox puts an empty one in the folder that it starts in. Git passes over it too.
    const isEmpty = !existsSync(join(dotGit, "HEAD")) && readdirSync(dotGit).length === 0;
    return isEmpty ? undefined : { root, mainRoot: root, gitDir: dotGit, commonDir: dotGit };
  }

  const gitDir = real(root, firstLine(dotGit)?.replace(/^gitdir:\s*/, "")) ?? dotGit;
  if (gitDir === dotGit) return { root, mainRoot: root, gitDir, commonDir: gitDir };
  const commonDir = real(gitDir, firstLine(join(gitDir, "commondir"))) ?? gitDir;
  // Any unpacked folder can claim to be a worktree of an approved project, so the main one has to point back at it.
  const linked =
    basename(commonDir) === ".git" &&
    dirname(dirname(gitDir)) === commonDir &&
    real(gitDir, firstLine(join(gitDir, "gitdir"))) === dotGit;
  return { root, mainRoot: linked ? dirname(commonDir) : root, gitDir, commonDir };
}

/** The top folders of the repository's worktrees, other than the main one. */
export function linkedWorktrees({ commonDir }: Checkout): string[] {
  const worktrees = join(commonDir, "worktrees");
  return (ifPresent(() => readdirSync(worktrees, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const dotGit = entry.isDirectory() && firstLine(join(worktrees, entry.name, "gitdir"));
    return dotGit ? dirname(resolve(worktrees, entry.name, dotGit)) : [];
  });
}

export function currentBranch(checkout: Checkout | undefined): string | undefined {
  if (!checkout || !existsSync(join(checkout.gitDir, "HEAD"))) return undefined;
  const written = firstLine(join(checkout.gitDir, "HEAD"))?.match(/^ref: (.+)/)?.[1];
  // A reftable repository keeps HEAD in a binary table, and this name in the file.
  const ref = written === "refs/heads/.invalid" ? git(checkout.root, ["symbolic-ref", "--quiet", "HEAD"]) : written;
  return ref?.match(/^refs\/heads\/([^.].*)/)?.[1];
}
