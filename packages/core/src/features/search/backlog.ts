import { type Area, type Listing, type SearchedFile, statsIn } from "./areas.ts";

/** A file that is to be indexed. */
export interface Due {
  area: Area;
  file: SearchedFile;
  version: string;
  bytes: number;
  /** Where it was listed among the others. */
  rank: number;
}

/**
 * Bytes of files in one write, of which a killed process loses one. A batch is as large as all before it, so that the
 * newest can be found soon and the rest go in at the least cost.
 */
const BATCH = { least: 4_000_000, most: 24_000_000 };

export const bytesIn = (files: Due[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export const dueIn = (area: Area, files: Listing["files"], first: number): Due[] =>
  files.map(([file, version], index) => ({ area, file, version, bytes: statsIn(version).size, rank: first + index }));

/** A pull or a copy gives all files one time, so the date in a name says more. */
function timeOf({ file, version }: Due): string {
  const named = /\d{4}-\d\d-\d\d(?:-\d\d_\d\d)?/.exec(file.path)?.[0];
  return named ?? new Date(statsIn(version).modified).toISOString().replace("T", "-").replace(":", "_");
}

/** What people wrote comes first, and then sessions and events from the newest back. */
export function inOrder(files: Due[]): Due[] {
  const history = files
    .filter(({ area }) => area.isHistory)
    .map((due) => ({ due, time: timeOf(due) }))
    .sort((a, b) => (a.time < b.time ? 1 : a.time > b.time ? -1 : 0));
  return [...files.filter(({ area }) => !area.isHistory), ...history.map(({ due }) => due)];
}

export const batchAfter = (indexed: number): number => Math.min(Math.max(indexed, BATCH.least), BATCH.most);

/** The files from `from` on that come to `bytes`. */
export function batchOf(files: Due[], from: number, bytes: number): Due[] {
  let end = from;
  for (let room = bytes; end < files.length && room > 0; end++) room -= files[end]?.bytes ?? 0;
  return files.slice(from, end);
}
