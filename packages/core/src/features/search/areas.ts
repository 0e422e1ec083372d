import { statSync } from "node:fs";
import { join } from "node:path";
import { isExpected, messageOf } from "../../base/errors.ts";
import { entriesIn } from "../../base/files/read.ts";
import { belongsTo, isCorrections, isDerived, SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { isLeftover } from "../../workspace/memory/leftovers.ts";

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

/** Files that are listed together, so that a change in one place does not cost a look at 10,000 sessions. */
export interface Area {
  name: string;
  root: string;
  list(): Listing | Promise<Listing>;
}

/** Of the folders in `raw/`, one for each session, only the latest are watched. */
const WATCHED_CONVERSATIONS = 16;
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

function areasOf(files: MemoryFiles, space: Space): Area[] {
  const root = files.folder(space);
  const sessions = vaultFolder(space, "sessions");
  const apart = [sessions, vaultFolder(space, "events"), ...(space === "private" ? ["raw"] : [])];
  const list = (top: string): Listing =>
    walk(
      space,
      root,
      top,
      (path, name, siblings) =>
        belongsTo(space, path) &&
        !isLeftover(name, siblings) &&
        !apart.includes(path) &&
        !isDerived({ space, path }) &&
        !isCorrections({ space, path }),
    );

  const rest = (): Listing => {
    const listing = list("");
    for (const [{ path }, version] of listing.files) {
      if (!/^(?:vault|archive)\//.test(path)) listing.watch[join(root, path)] = version;
    }
    return listing;
  };
  // A conversation grows together with its digest, so the digests' folder stands in for all the older ones.
  const conversations = (): Listing => {
    const digests = versionOf(join(root, sessions));
    const listing = list("raw");
    const changed = (version: string): number => Number(version.split(":")[3] ?? Number.MAX_VALUE);
    const [top, ...folders] = Object.entries(listing.watch);
    const latest = folders.sort(([, a], [, b]) => changed(b) - changed(a)).slice(0, WATCHED_CONVERSATIONS);
    if (top && top[1] !== "absent") latest.push([join(root, sessions), digests]);
    return { ...listing, watch: Object.fromEntries(top ? [top, ...latest] : latest) };
  };
  return [
    { name: space, root, list: rest },
    ...apart.map((top) => ({ name: `${space}/${top}`, root, list: top === "raw" ? conversations : () => list(top) })),
  ];
}

export function memoryAreas(files: MemoryFiles): Area[] {
  return SPACES.flatMap((space) => areasOf(files, space));
}
