import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isInside } from "../files/paths.ts";
import { entriesIn, ifPresent } from "../files/read.ts";
import { git } from "./git.ts";

/** A git working tree, read from its files: starting git would double a hook's time. */
export interface Checkout {
  root: string;
  /** The main worktree's root. It is `root` unless this is a linked worktree and git records where the main one is. */
  mainRoot: string;
  gitDir: string;
  /** Holds what worktrees share, such as `info/exclude`. */
  commonDir: string;
  /** A linked worktree that its repository lists. */
  linked?: boolean;
  /** The git folder that `.git` names, if that is gone or does not list this worktree: one of the two was moved. */
  strayedFrom?: string;
}

function firstLine(path: string): string | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8").trim() : undefined;
}

function real(from: string, path: string | undefined): string | undefined {
  return path !== undefined && existsSync(resolve(from, path)) ? realpathSync.native(resolve(from, path)) : undefined;
}

/** Each value of a key in one of git's config files, whatever its section. */
function valuesOf(file: string, key: string): string[] {
  const lines = (firstLine(file) ?? "").matchAll(
    new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*(?:"(.*)"|([^#;\\n]*))`, "gim"),
  );
  return [...lines].map(([, quoted, plain = ""]) => (quoted ?? plain.trim()).replace(/\\(.)/g, "$1"));
}

function coreSetting(commonDir: string, key: string): string | undefined {
  return ["config", "config.worktree"].flatMap((name) => valuesOf(join(commonDir, name), key)).at(-1);
}

export function isBare({ commonDir }: Checkout): boolean {
  return coreSetting(commonDir, "bare") === "true";
}

/** What the `.git` in `root` stands for. An agent's sandbox leaves empty ones, which are no repository. */
function gitDirNamedIn(root: string): string | undefined {
  const dotGit = join(root, ".git");
  if (!existsSync(dotGit)) return undefined;
  if (statSync(dotGit).isDirectory()) return existsSync(join(dotGit, "HEAD")) ? dotGit : undefined;
  const named = firstLine(dotGit)?.replace(/^gitdir:\s*/, "");
  return named ? resolve(root, named) : undefined;
}

/** Whether `folder` is the main worktree of this repository, or the folder that a bare one is kept in. */
export function isTopOf(commonDir: string, folder: string): boolean {
  return real(folder, gitDirNamedIn(folder)) === commonDir;
}

/** Anyone can write `core.worktree`, so the folder that it names has to point back. */
function mainWorktree(commonDir: string): string | undefined {
  const candidates = [
    real(commonDir, coreSetting(commonDir, "worktree")),
    basename(commonDir) === ".git" ? dirname(commonDir) : undefined,
  ];
  return candidates.find((folder) => folder && isTopOf(commonDir, folder));
}

/** The checkout whose top folder is `root`, if it is one. */
export function checkoutAt(root: string): Checkout | undefined {
  const named = gitDirNamedIn(root);
  if (!named) return undefined;
  const gitDir = real(root, named);
  if (!gitDir) return { root, mainRoot: root, gitDir: named, commonDir: named, strayedFrom: named };
  const commonDir = real(gitDir, firstLine(join(gitDir, "commondir"))) ?? gitDir;
  const own = { root, mainRoot: root, gitDir, commonDir };
  if (commonDir === gitDir) return own;
  // Any unpacked folder can claim to be a worktree of an approved project, so the repository has to point back at it.
  const listed =
    dirname(dirname(gitDir)) === commonDir && real(gitDir, firstLine(join(gitDir, "gitdir"))) === join(root, ".git");
  return listed ? { ...own, mainRoot: mainWorktree(commonDir) ?? root, linked: true } : { ...own, strayedFrom: gitDir };
}

export function checkoutAround(folder: string): Checkout | undefined {
  return checkoutAt(folder) ?? (dirname(folder) === folder ? undefined : checkoutAround(dirname(folder)));
}

const submodulePaths = (root: string): string[] =>
  valuesOf(join(root, ".gitmodules"), "path").map((path) => resolve(root, path));

/** The submodules that are checked out under `root`, however deep. A clone's list cannot name a folder outside it. */
export function submodulesUnder(root: string): Checkout[] {
  return submodulePaths(root).flatMap((path) => {
    const checkout = path !== root && isInside(root, path) && real(root, path) === path && checkoutAt(path);
    return checkout ? [checkout, ...submodulesUnder(path)] : [];
  });
}

/** Whether the repository around `root` lists it as a submodule. */
export function isSubmodule(root: string): boolean {
  const outer = checkoutAround(dirname(root));
  return Boolean(outer && submodulePaths(outer.root).includes(root));
}

/** The top folders of the repository's worktrees, other than the main one. */
export function linkedWorktrees({ commonDir }: Checkout): string[] {
  const worktrees = join(commonDir, "worktrees");
  return (ifPresent(() => entriesIn(worktrees)) ?? []).flatMap((entry) => {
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
