import { join } from "node:path";
import { checksum } from "../../../base/checksum.ts";
import { readCache } from "../../../base/files/read.ts";
import { writeCache } from "../../../base/files/write.ts";
import type { Space } from "../../../model/spaces.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import { syncDir } from "../../../workspace/memory/sync-location.ts";
import type { Arrival, Held, SyncReport } from "../report.ts";

const MAX_ARRIVALS = 100;
const MAX_PATHS = 50;
/** A background sync has nobody to tell, so what it restored stays on show for this long. */
const RESTORED_MS = 24 * 60 * 60 * 1000;

/** A small note of how the last sync went, for whatever has no time to read the history. Times are ISO 8601. */
export interface SyncStatus {
  remote?: string;
  prefix?: string;
  project?: string;
  team?: string;
  heads: string[];
  lastSuccess?: string;
  lastError?: { time: string; message: string };
  unsent: boolean;
  held: Held[];
  restored: { time: string; path: string }[];
  conflicts: string[];
  problems: string[];
  arrivals: (Arrival & { time: string })[];
}

const EMPTY: SyncStatus = {
  heads: [],
  unsent: false,
  held: [],
  restored: [],
  conflicts: [],
  problems: [],
  arrivals: [],
};

export function syncDirOf(files: MemoryFiles, space: Space): string {
  return syncDir(files.stateDir(space), space);
}

export const statusFile = (dir: string): string => join(dir, "status.json");
/** Every sync rewrites the status. This file changes only when a brief would. */
export const newsFile = (dir: string): string => join(dir, "status-news.json");

export function readStatus(dir: string): SyncStatus {
  const saved = readCache<SyncStatus>(statusFile(dir));
  const lists = ["heads", "held", "restored", "conflicts", "problems", "arrivals"] as const;
  return saved && lists.every((name) => Array.isArray(saved[name])) ? saved : EMPTY;
}

export function writeStatus(dir: string, status: SyncStatus): void {
  writeCache(statusFile(dir), status);
  const { heads, lastSuccess, unsent, ...news } = status;
  const sum = checksum(JSON.stringify(news));
  if (readCache(newsFile(dir)) !== sum) writeCache(newsFile(dir), sum);
}

export function recentlyRestored({ restored }: SyncStatus, now: Date): SyncStatus["restored"] {
  return restored.filter(({ time }) => now.getTime() - Date.parse(time) < RESTORED_MS);
}

export function withReport(status: SyncStatus, report: SyncReport, now: Date): SyncStatus {
  const time = now.toISOString();
  const arrivals = report.arrivals.map((arrival) => ({ ...arrival, paths: arrival.paths.slice(0, MAX_PATHS), time }));
  const earlier = recentlyRestored(status, now).filter(({ path }) => !report.restored.includes(path));
  return {
    ...status,
    held: report.held,
    conflicts: report.conflicts,
    problems: report.problems,
    restored: [...earlier, ...report.restored.map((path) => ({ time, path }))].slice(-MAX_PATHS),
    arrivals: [...status.arrivals, ...arrivals].slice(-MAX_ARRIVALS),
  };
}
