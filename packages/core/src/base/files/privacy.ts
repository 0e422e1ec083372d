import { chmodSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";

const OTHERS = 0o077;

/** The files and folders that are for this user alone. Every write asks here, so that no writer has to remember. */
const places = new Set<string>();

export function isPrivate(path: string): boolean {
  return [...places].some((place) => path === place || path.startsWith(place + sep));
}

/** From now on, what this process writes at or under these paths is closed to other users. */
export function keepPrivate(...paths: string[]): void {
  for (const path of paths) places.add(path);
}

/** The mode for a file that replaces one of mode `existing`. Undefined leaves a new file to the umask. */
export function modeAt(path: string, existing: number | undefined): number | undefined {
  if (isPrivate(path)) return (existing ?? 0o600) & 0o700;
  return existing === undefined ? undefined : existing & 0o7777;
}

/** For logs and markers, which are appended to or created once, and so cannot be replaced whole. */
export function writeInPlace(path: string, text: string, flag: "a" | "w" | "wx"): void {
  writeFileSync(path, text, { flag, mode: modeAt(path, undefined) });
}

export function makeFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: isPrivate(path) ? 0o700 : undefined });
}

/**
 * Takes away other users' access to a file, or to a folder and what it holds. A closed folder guards all that is in it,
 * so the usual cost is one look. Links are not followed.
 */
export function closeToOthers(path: string): void {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isSymbolicLink() || !(stats.mode & OTHERS) || process.platform === "win32") return;
    chmodSync(path, stats.mode & 0o700);
    // A drive without modes accepts the change and ignores it, and must not be walked at every start.
    if (!stats.isDirectory() || lstatSync(path).mode & OTHERS) return;
    for (const name of readdirSync(path)) closeToOthers(join(path, name));
  } catch {
    // Only its owner can change it, and only on a disk that can be written to.
  }
}
