import { statSync } from "node:fs";
import { join } from "node:path";
import { isExpected, messageOf } from "../../base/errors.ts";
import { entriesIn } from "../../base/files/read.ts";
import type { FileRef, Space } from "../../model/spaces.ts";

/** A file that is searched: one of memory, or one of the project's instruction and topic files. */
export interface SearchedFile {
  space: Space | "project";
  path: string;
}

export interface Listing {
  /** With the version of each. */
  files: [SearchedFile, string][];
  /** Versions by absolute path. While they all hold, the files are taken to be as they were. */
  watch: Record<string, string>;
  problems: string[];
}

/** For an area that changes only together with session logs, so that the session catalog can say where to look. */
export interface Follower {
  /** The folder whose time shows that a file has come. */
  top: string;
  /** The files that may have changed with these logs, given how what is watched is `now`. Undefined if others may too. */
  list(logs: FileRef[], now: Listing["watch"], moved: string[]): Listing | undefined;
}

/** Files that are listed together, so that a change in one place does not cost a look at 10,000 sessions. */
export interface Area {
  name: string;
  root: string;
  /** Sessions, conversations or events, of which there can be any number. Only these are left to the background. */
  isHistory?: boolean;
  list(): Listing | Promise<Listing>;
  follower?: Follower;
}

const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|tgz|mp[34]|mov|db|sqlite)$/i;

export const UNSETTLED = "unsettled";

export function nameOf({ space, path }: SearchedFile): string {
  return `${space}:${path}`;
}

export function fileNamed(name: string): SearchedFile {
  const colon = name.indexOf(":");
  return { space: name.slice(0, colon) as SearchedFile["space"], path: name.slice(colon + 1) };
}

/**
 * Changes whenever the file or the folder's list of names does. File systems keep time in ticks, of up to two seconds,
 * so what changed within the current one could change again unseen: it is `UNSETTLED`, which matches nothing.
 */
export function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "absent";
    const tick = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
    if (Math.abs(Date.now() - stats.ctimeMs) < tick) return UNSETTLED;
    return `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
  } catch {
    // Reading it will say what is wrong.
    return "unreadable";
  }
}

/** What a version tells of its file. One that is unsettled has just been written. */
export function statsIn(version: string): { size: number; modified: number; changed: number } {
  const [, size = 0, modified = Date.now(), changed = Date.now()] = version.split(":", 4).map(Number);
  return { size, modified, changed };
}

/** Every file under `top`, and every folder as one to watch. Links are not followed. */
export function walk(
  space: SearchedFile["space"],
  root: string,
  top: string,
  wanted: (path: string, name: string, siblings: ReadonlySet<string>) => boolean,
): Listing {
  const listing: Listing = { files: [], watch: {}, problems: [] };
  const visit = (folder: string): void => {
    const absolute = join(root, folder);
    listing.watch[absolute] = versionOf(absolute);
    if (listing.watch[absolute] === "absent") return;
    try {
      const items = entriesIn(absolute);
      const names = new Set(items.map(({ name }) => name));
      for (const item of items) {
        const path = folder ? `${folder}/${item.name}` : item.name;
        if (!wanted(path, item.name, names)) continue;
        if (item.isDirectory()) visit(path);
        else if (item.isFile() && !NOT_TEXT.test(path))
          listing.files.push([{ space, path }, versionOf(`${absolute}/${item.name}`)]);
      }
    } catch (error) {
      if (!isExpected(error)) throw error;
      listing.problems.push(messageOf(error));
    }
  };
  visit(top);
  return listing;
}
