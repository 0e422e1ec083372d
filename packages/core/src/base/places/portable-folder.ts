import { homedir } from "node:os";
import { basename, dirname, parse, relative, resolve, sep } from "node:path";
import { isInside } from "../files/paths.ts";

const USER = "$USER";

const stepsTo = (folder: string, from: string): string[] => relative(from, folder).split(sep).filter(Boolean);

/**
 * A folder's path as a team can commit it: without what belongs to one person's machine. Only a drive or a share that
 * everyone mounts at one place keeps its whole path. `root` is the project's.
 */
export function portableFolder(folder: string, root: string): string {
  const isBelow = (outer: string): boolean => isInside(outer, folder);
  const home = homedir();
  if (isBelow(root)) return [".", ...stepsTo(folder, root)].join("/");
  if (home !== parse(home).root && isBelow(home)) return ["~", ...stepsTo(folder, home)].join("/");
  // One folder in common, such as /Users or /srv, does not make it a neighbour of the project.
  const drive = parse(root).root;
  const above = stepsTo(dirname(root), drive).slice(0, 2);
  if (above.length > 0 && isBelow(resolve(drive, ...above))) return stepsTo(folder, root).join("/");
  // Linux mounts a person's own drives under their name.
  return folder.replace(/(?<=^(?:\/run)?\/media\/)[^/]+/, (name) => (name === basename(home) ? USER : name));
}

/** The folder that such a path means on this machine. */
export function localFolder(path: string, root: string): string {
  return resolve(
    root,
    path.replace(/^~(?=$|[/\\])/, homedir).replace(`/${USER}/`, () => `/${basename(homedir())}/`),
  );
}
