import { existsSync, type readdirSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import picomatch from "picomatch";
import { globSync } from "tinyglobby";
import { type Entry, entriesIn } from "./read.ts";

/** Whether a path is the one that `pattern` spells, or one that it stands for. */
export function matcher(pattern: string): (path: string) => boolean {
  const plain = posix.normalize(pattern);
  const matches = picomatch(plain, { dot: true, nonegate: true });
  return (path) => path === plain || matches(path);
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** Left out before the walk and not after it, since a checkout or a link may lead to any number of files. */
function ownEntries(folder: string): Entry[] {
  return entriesIn(folder).filter((item) =>
    item.isDirectory()
      ? !["node_modules", ".git", ".state"].includes(item.name) && !existsSync(join(folder, item.name, ".git"))
      : item.isFile() || isFile(join(folder, item.name)),
  );
}

/** The files that `pattern` stands for, from `folder` and sorted. Wildcards do not enter dependencies or other checkouts. */
export function filesMatching(folder: string, pattern: string): string[] {
  const plain = posix.normalize(pattern);
  if (isFile(resolve(folder, plain))) return [plain];
  const { base, glob } = picomatch.scan(plain, { nonegate: true, unescape: true });
  if (!glob) return [];
  const fs = { readdirSync: ownEntries as unknown as typeof readdirSync };
  const found = globSync(glob, { cwd: resolve(folder, base), dot: true, expandDirectories: false, fs });
  return found.map((path) => posix.join(base, path)).sort();
}
