import type { Commit, Request } from "../../../model/session-log/log.ts";
import type { FileEffect } from "../../../model/shell/effects.ts";
import type { TaskStatus } from "../../../ports/agent/transcripts.ts";
import type { Failure } from "./failures.ts";
import type { LessonState } from "./lessons.ts";
import type { KeptRun } from "./runs.ts";

/** All that is kept of a session between captures. Its text is redacted, and its size has a bound. */
export interface Digest {
  /** The recorded project's folder, which paths are shown from. */
  root: string;
  branch?: string;
  forkedFrom?: string;
  title?: string;
  /** The user's first words. */
  opening?: string;
  /** The same, if the session began with them. Later ones might come before or after the log gets its name. */
  namedAfter?: string;
  /** Undefined until something worth keeping has happened. */
  started?: number;
  lastActivity: number;
  turn: number;
  /** Every prompt so far came by a program. */
  scripted?: boolean;
  /** The last thing that happened was not the agent's reply. */
  midTurn?: boolean;
  /** How many of the transcript's first turns are another session's. */
  inherited: number;
  requests: (Request & { turn: number })[];
  /** With the turn that changed each first. */
  files: (FileEffect & { turn: number; abandoned?: boolean })[];
  commits: Commit[];
  failures: Failure[];
  runs?: KeptRun[];
  tasks: { id: string; text: string; status: TaskStatus }[];
  refused: string[];
  lastReply?: string;
  /** Checksums of the last few replies. */
  replies: number[];
  summary?: string;
  /** Absent until the session has been read for lessons. */
  lessons?: LessonState;
  /** How many of each had to make room for later ones. */
  dropped: { requests: number; files: number; commits: number; failures: number };
}

export function emptyDigest(): Digest {
  return {
    root: "",
    lastActivity: 0,
    turn: 0,
    inherited: 0,
    requests: [],
    files: [],
    commits: [],
    failures: [],
    tasks: [],
    refused: [],
    replies: [],
    dropped: { requests: 0, files: 0, commits: 0, failures: 0 },
  };
}

/** Adds to a list of at most `limit` items. The oldest go first, apart from the first `kept`. Returns how many went. */
export function addWithin<T>(list: T[], item: T, limit: number, kept = 0): number {
  list.push(item);
  return list.length > limit ? list.splice(kept, list.length - limit).length : 0;
}
