import { basename, join } from "node:path";
import { belongsTo, isCorrections, isDerived, rawFolder, SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { isLeftover } from "../../workspace/memory/leftovers.ts";
import { type Area, type Follower, type Listing, statsIn, versionOf, walk } from "./areas.ts";

/** Of the folders in `raw/`, one for each session, only the latest are watched. */
const WATCHED_CONVERSATIONS = 16;

type List = (top: string) => Listing;

function latest(folders: [path: string, version: string][]): Listing["watch"] {
  const timed = folders.map((folder) => ({ folder, changed: folder[1] === "absent" ? 0 : statsIn(folder[1]).changed }));
  timed.sort((a, b) => b.changed - a.changed);
  return Object.fromEntries(timed.slice(0, WATCHED_CONVERSATIONS).map(({ folder }) => folder));
}

/** All but the history. Outside the vault and the archive, each file is watched. */
function writtenArea(space: Space, root: string, list: List): Area {
  const listAll = (): Listing => {
    const listing = list("");
    for (const [{ path }, version] of listing.files) {
      if (!/^(?:vault|archive)\//.test(path)) listing.watch[join(root, path)] = version;
    }
    return listing;
  };
  return { name: space, root, list: listAll };
}

function historyArea(space: Space, root: string, list: List, top: string): Area {
  return { name: `${space}/${top}`, root, isHistory: true, list: () => list(top) };
}

function sessionArea(space: Space, root: string, list: List): Area {
  const sessions = vaultFolder(space, "sessions");
  const area = historyArea(space, root, list, sessions);
  if (space === "user") return area;
  const top = join(root, sessions);
  const follow: Follower["list"] = (logs, now, moved) => {
    if (moved.some((path) => path !== top)) return undefined;
    const own = logs.filter((file) => file.space === space);
    return { files: own.map((file) => [file, versionOf(join(root, file.path))]), watch: now, problems: [] };
  };
  return { ...area, follower: { top, list: follow } };
}

/** A conversation grows together with its digest, so the digests' folder stands in for all the older ones. */
function conversationArea(root: string, list: List): Area {
  const [top, digests] = [join(root, "raw"), join(root, vaultFolder("private", "sessions"))];
  const listAll = (): Listing => {
    const version = versionOf(digests);
    const listing = list("raw");
    const { [top]: own = "absent", ...folders } = listing.watch;
    if (own === "absent") return listing;
    return { ...listing, watch: { [top]: own, [digests]: version, ...latest(Object.entries(folders)) } };
  };
  const follow: Follower["list"] = (logs, { [top]: own = "", [digests]: version = "", ...watched }) => {
    const named = logs.filter(({ space }) => space === "private").map(({ path }) => basename(path, ".md"));
    const all = [...new Set([...named, ...Object.keys(watched).map((path) => basename(path))])]
      .map(rawFolder)
      .map(list);
    return {
      files: all.flatMap(({ files }) => files),
      watch: { [top]: own, [digests]: version, ...latest(all.flatMap(({ watch }) => Object.entries(watch))) },
      problems: all.flatMap(({ problems }) => problems),
    };
  };
  return { ...historyArea("private", root, list, "raw"), list: listAll, follower: { top, list: follow } };
}

function areasOf(files: MemoryFiles, space: Space): Area[] {
  const root = files.folder(space);
  const events = vaultFolder(space, "events");
  const apart = [vaultFolder(space, "sessions"), events, ...(space === "private" ? ["raw"] : [])];
  const list: List = (top) =>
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
  return [
    writtenArea(space, root, list),
    sessionArea(space, root, list),
    historyArea(space, root, list, events),
    ...(space === "private" ? [conversationArea(root, list)] : []),
  ];
}

export function memoryAreas(files: MemoryFiles): Area[] {
  return SPACES.flatMap((space) => areasOf(files, space));
}
