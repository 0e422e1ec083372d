import { posix } from "node:path";

// A transcript may have been recorded on another system, so its paths are handled as text, with `/` between names.

const DRIVE = /^[A-Za-z]:[\\/]/;
/** Only a path with an empty name, `.` or `..` in it needs normalizing. */
const UNTIDY = /\/\.{0,2}(?:\/|$)|^\.{0,2}$|^\.{1,2}\//;

function portable(path: string): string {
  return path[1] === ":" && DRIVE.test(path)
    ? path.replaceAll("\\", "/").replace(/^./, (drive) => drive.toUpperCase())
    : path;
}

export function resolvePath(folder: string, path: string): string {
  const absolute = /^[/~]/.test(path) || DRIVE.test(path) || !folder;
  const whole = absolute ? portable(path) : `${portable(folder)}/${path}`;
  return UNTIDY.test(whole) ? posix.normalize(whole).replace(/(?<=.)\/$/, "") : whole;
}

export function isWithin(folder: string, path: string): boolean {
  return `${portable(path)}/`.startsWith(`${portable(folder).replace(/\/$/, "")}/`);
}

/** From `root` if the path lies below it, else as it is. */
export function relativePath(root: string, path: string): string {
  return root && isWithin(root, path) ? portable(path).slice(root.length).replace(/^\//, "") || "." : path;
}
