import type { Lesson } from "../lessons/lesson.ts";
/** Something that the user said, in their words. */
export interface Request {
  text: string;
  /** `answer` is to the agent's question. `abandoned` was taken back by a rewind, and is no instruction. */
  mark?: "correction" | "answer" | "abandoned";
}

export interface ChangedFile {
  path: string;
  note?: string;
}

export interface Commit {
  /** Absent where git did not print it. */
  hash?: string;
  subject: string;
}

/** A captured attempt has a `command`, and a hand-written one has `text`. */
export interface FailedAttempt {
  command?: string;
  text?: string;
  /** The line of the output that says what went wrong. */
  error?: string;
  /** How often it failed this way, if more than once. */
  times?: number;
  /** The files edited between the failure and what worked, or since the failure. */
  edited?: string[];
  /** The command that then succeeded. Without it, the attempt is unresolved. */
  worked?: string;
}

/** A passage of the conversation that a later session may need. */
export interface LogLesson extends Pick<Lesson, "kind" | "text" | "by" | "worth" | "said"> {
  /** ISO 8601. One that was typed by hand has none. */
  time?: string;
  /** The files that it is about, beyond those that its text names. */
  files: string[];
}

export interface PendingTask {
  text: string;
  done: boolean;
}

/** One session: an automatic digest, a curated log, or one that was imported or written by hand. Lists are oldest first. */
export interface SessionLog {
  topic: string;
  /** A digest and the curated log of the same session have the same id. */
  sessionId?: string;
  agent?: string;
  branch?: string;
  author?: string;
  machine?: string;
  /** ISO 8601. A log from another tool gives local time, without an offset. */
  started?: string;
  lastActivity?: string;
  /** Set if no prompt was typed, as in a run from a git hook. */
  runBy?: string;
  /** Set if its last turn has no closing reply: it was cut off, or is still running. */
  stopped?: string;
  /** The session that this one was forked from. */
  forkedFrom?: string;
  /** What a very long session's digest had no room for, and where it is. */
  leftOut?: string;
  /** How many lessons capture found. Without it, the conversation has not been read for any yet. */
  lessonsFound?: string;
  keywords: string[];
  projects: string[];
  outcome?: string;
  lessons: LogLesson[];
  requests: Request[];
  /** "What I did", in the logs of the session-log skill. */
  work: string[];
  decisions: string[];
  learnings: string[];
  solutions: string[];
  files: ChangedFile[];
  commits: Commit[];
  failures: FailedAttempt[];
  /** How each command last ended, as `runs.ts` words it. It shows whether another session's failure still stands. */
  runs: string[];
  setup: string[];
  tasks: PendingTask[];
  errors: string[];
  exchanges: string[];
  notes?: string;
  lastReply?: string;
  compactionSummary?: string;
  /** "Quick Resume Context". */
  resumeContext?: string;
  /** "Raw Session Log": all that follows that heading. */
  raw?: string;
  /** Sections that cpr does not know, as written. Text above the first section has the heading "". */
  other: { heading: string; body: string }[];
}

/** A log with these parts and nothing else. */
export function sessionLog(parts: Partial<SessionLog> = {}): SessionLog {
  return {
    topic: "",
    keywords: [],
    projects: [],
    lessons: [],
    requests: [],
    work: [],
    decisions: [],
    learnings: [],
    solutions: [],
    files: [],
    commits: [],
    failures: [],
    runs: [],
    setup: [],
    tasks: [],
    errors: [],
    exchanges: [],
    other: [],
    ...parts,
  };
}

export function isUnresolved(attempt: FailedAttempt): boolean {
  return attempt.worked === undefined;
}

/** A command that failed and never worked. A hand-written attempt is a lesson, not open work. */
export function isOpen(attempt: FailedAttempt): boolean {
  return attempt.command !== undefined && isUnresolved(attempt);
}
