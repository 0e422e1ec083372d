import type { OnProgress } from "../../base/parallel.ts";
import type { Purge } from "../../model/commits/commit.ts";

export interface SyncOptions {
  /** Works everything out, and writes nothing. */
  dryRun?: boolean;
  /** Writes nothing to the remote. */
  pull?: boolean;
  /** With `pull`, for a session's start: edits to L3 files may be left for the next sync to find. */
  news?: boolean;
  /** Reads every object back, uploads what is missing or damaged, and stops waiting for incomplete heads. */
  repair?: boolean;
  /** Rewrites a remote that is not encrypted yet with this machine's key. */
  encrypt?: boolean;
  /** Also fetches the history behind cuts. */
  deep?: boolean;
  /** Accepts edits that drop most of a long file: all of them, or those of these paths. */
  confirm?: boolean | string[];
  /** Paths to delete everywhere. */
  remove?: string[];
  purge?: Purge;
  /** How long to wait for another sync of the same space. */
  waitMs?: number;
  onProgress?: OnProgress;
}
