import type { Workspace } from "../../workspace/open.ts";
import { memorySearch } from "./memory-search.ts";
import type { SearchResult } from "./results.ts";

export const refreshIndex = (w: Workspace): Promise<string[]> => w.get(memorySearch).refresh(); // SHIM
export const dropIndex = (w: Workspace): Promise<void> => w.get(memorySearch).drop(); // SHIM
export const relatedSessions = (w: Workspace, t: string, n: number): Promise<SearchResult[]> =>
  w.get(memorySearch).sessionsAbout(t, n); // SHIM
