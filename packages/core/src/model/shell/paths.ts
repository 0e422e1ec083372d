import { posix } from "node:path";

// A transcript may have been recorded on another system, so its paths are handled as text, with `/` between names.

const DRIVE = /^[A-Za-z]:[\\/]/;

function portable(path: string): string {
  return DRIVE.test(path) ? path.replaceAll("\\", "/").replace(/^./, (drive) => drive.toUpperCase()) : path;
}

export function resolvePath(folder: string, path: string): string {
  const absolute = /^[/~]/.test(path) || DRIVE.test(path) || !folder;
  return posix.normalize(absolute ? portable(path) : `${portable(folder)}/${path}`).replace(/(?<=.)\/$/, "");
}

export function isWithin(folder: string, path: string): boolean {
  return `${portable(path)}/`.startsWith(`${portable(folder).replace(/\/$/, "")}/`);
}

/** From `root` if the path lies below it, else as it is. */
export function relativePath(root: string, path: string): string {
  return root && isWithin(root, path) ? portable(path).slice(root.length).replace(/^\//, "") || "." : path;
}
