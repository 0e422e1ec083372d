import { existsSync, readdirSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import picomatch from "picomatch";

/** Whether a path is the one that `pattern` spells, or one that it stands for. */
export function matcher(pattern: string): (path: string) => boolean {
  const plain = posix.normalize(pattern);
  const matches = picomatch(plain, { dot: true, nonegate: true });
  return (path) => path === plain || matches(path);
}

/** The files that `pattern` stands for, from `folder` and sorted. Wildcards do not enter dependencies or other checkouts. */
export function filesMatching(folder: string, pattern: string): string[] {
  const plain = posix.normalize(pattern);
  const isFile = (path: string): boolean =>
    existsSync(resolve(folder, path)) && statSync(resolve(folder, path)).isFile();
  if (isFile(plain)) return [plain];
  const { base, glob } = picomatch.scan(plain, { nonegate: true, unescape: true });
  if (!glob || !existsSync(resolve(folder, base)) || isFile(base)) return [];

  const walk = (path: string, depth: number): string[] =>
    readdirSync(resolve(folder, path), { withFileTypes: true }).flatMap((item) => {
      const inner = posix.join(path, item.name);
      if (!item.isDirectory()) return [inner];
      const foreign =
        ["node_modules", ".git", ".state"].includes(item.name) || existsSync(join(resolve(folder, inner), ".git"));
      return depth > 1 && !foreign ? walk(inner, depth - 1) : [];
    });
  const depth = glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length;
  return walk(base, depth).filter(matcher(plain)).filter(isFile).sort();
}
