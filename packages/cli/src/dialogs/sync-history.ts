import { CprError } from "@cpr-memory/core/base/errors";
import { type ShownChange, showChange } from "@cpr-memory/core/features/sync/history/diff";
import type { HistoryLog } from "@cpr-memory/core/features/sync/history/log";
import { engines, type SpaceResult, type SyncAllOptions, syncAll } from "@cpr-memory/core/features/sync/wiring";
import { shortId } from "@cpr-memory/core/model/commits/commit";
import { type FileRef, SPACES, type Space } from "@cpr-memory/core/model/spaces";
import { files } from "@cpr-memory/core/workspace/memory/files";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import { warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { failuresOf, requireSynced } from "./sync-output.ts";

export interface ShownVersion {
  version: string;
  space: Space;
  time: string;
  author: string;
  machine: string;
  /** A cut holds all files at once. It is listed where the edits before it are gone or were never published. */
  kind: "edit" | "merge" | "cut";
  changes: ShownChange[];
}

export function memoryFile({ use }: Workspace, typed: string): FileRef {
  const file = use(files).locate(typed);
  if (!file) throw new CprError(`${typed} is not a path in the memory. Name a file under .cpr/, such as TODO.md.`);
  return file;
}

/** Takes the remotes' changes and this folder's edits into its history. A remote that fails is only remarked on. */
export async function catchUp(workspace: Workspace, options: SyncAllOptions = {}): Promise<SpaceResult[]> {
  const results = await withProgress("Fetching", (onProgress) =>
    syncAll(workspace, { ...options, pull: true, onProgress }),
  );
  requireSynced(
    results.filter(({ paused }) => paused),
    "Nothing was changed.",
  );
  for (const failure of failuresOf(results)) warn(`${failure} Going by this machine's history.`);
  return results;
}

export interface HistoryQuery {
  file?: FileRef;
  limit: number;
  diff: boolean;
}

/** Newest first. What lies behind a cut is fetched only if this folder's own history is too short. */
export async function historyOf(workspace: Workspace, { file, limit, diff }: HistoryQuery): Promise<ShownVersion[]> {
  const { use } = workspace;
  const all: ShownVersion[] = [];
  for (const space of file ? [file.space] : SPACES) {
    const newest = async (log: HistoryLog): Promise<{ versions: ShownVersion[]; shallow: boolean }> => {
      const versions: ShownVersion[] = [];
      for (const { id, changes, ...rest } of log.versions(file?.path)) {
        if (versions.length === limit) break;
        const shown: ShownChange[] = [];
        for (const change of changes) {
          shown.push(await showChange(log.contents, change, use(files).label({ space, path: change.path }), diff));
        }
        versions.push({ version: shortId(id), space, ...rest, changes: shown });
      }
      return { versions, shallow: versions.length < limit && log.isShallow };
    };
    let found = await use(engines)[space].read(newest);
    if (found.shallow) {
      const results = await syncAll(workspace, { spaces: [space], pull: true, deep: true });
      for (const failure of failuresOf(results)) warn(`${failure} Older versions are not shown.`);
      found = await use(engines)[space].read(newest);
    }
    all.push(...found.versions);
  }
  // One file's versions keep the order in which they were made, whatever the machines' clocks said.
  return file ? all : all.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, limit);
}
