import { CprError } from "../../../base/errors.ts";
import { shortId } from "../../../model/commits/commit.ts";
import { type FileRef, SPACES, type Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { Engines } from "../engines.ts";
import { failuresOf } from "../report.ts";
import type { Sync } from "../sync.ts";
import { type ShownChange, showChange } from "./diff.ts";
import type { HistoryLog } from "./log.ts";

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

export function memoryFile(memory: MemoryFiles, typed: string): FileRef {
  const file = memory.locate(typed);
  if (!file) throw new CprError(`${typed} is not a path in the memory. Name a file under .cpr/, such as TODO.md.`);
  return file;
}

export interface HistoryQuery {
  file?: FileRef;
  limit: number;
  diff: boolean;
}

export class Versions {
  constructor(
    private readonly files: MemoryFiles,
    private readonly engines: Engines,
    private readonly sync: Sync,
  ) {}

  /** Newest first. What lies behind a cut is fetched only if this folder's own history is too short. */
  async list({ file, limit, diff }: HistoryQuery, warn: (message: string) => void): Promise<ShownVersion[]> {
    const all: ShownVersion[] = [];
    for (const space of file ? [file.space] : SPACES) {
      const newest = async (log: HistoryLog): Promise<{ versions: ShownVersion[]; shallow: boolean }> => {
        const versions: ShownVersion[] = [];
        for (const { id, changes, ...rest } of log.versions(file?.path)) {
          if (versions.length === limit) break;
          const shown: ShownChange[] = [];
          for (const change of changes) {
            shown.push(await showChange(log.contents, change, this.files.label({ space, path: change.path }), diff));
          }
          versions.push({ version: shortId(id), space, ...rest, changes: shown });
        }
        return { versions, shallow: versions.length < limit && log.isShallow };
      };
      let found = await this.engines[space].read(newest);
      if (found.shallow) {
        const results = await this.sync.all({ spaces: [space], pull: true, deep: true });
        for (const failure of failuresOf(results)) warn(`${failure} Older versions are not shown.`);
        found = await this.engines[space].read(newest);
      }
      all.push(...found.versions);
    }
    // One file's versions keep the order in which they were made, whatever the machines' clocks said.
    return file ? all : all.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, limit);
  }
}
