export type TaskStatus = "open" | "started" | "closed";

/** What happened in a session, in no agent's terms. The text is as recorded: capture redacts it. */
export type Happening =
  /** Where the agent works from now on. */
  | { type: "place"; cwd: string; branch: string | undefined }
  | { type: "fork"; parent: string }
  | { type: "title"; text: string }
  /** Something that a person typed. Turns are counted from 1. `scripted` if it came by a program, not from the keyboard. */
  | { type: "prompt"; turn: number; text: string; scripted?: boolean }
  /** This turn and all that followed it so far were taken back. */
  | { type: "rewind"; turn: number }
  | { type: "answer"; question: string; text: string }
  /** The user stopped an action, and perhaps said why. */
  | { type: "refusal"; command: string | undefined; text: string | undefined }
  | { type: "reply"; text: string }
  /** A plan of the agent's that the user approved. */
  | { type: "plan"; text: string }
  /** What a sub-agent handed back. */
  | { type: "report"; text: string }
  | { type: "edit"; path: string; created: boolean; error?: string }
  /** `failed` is undefined where the agent does not know, as for a command that the user ran. */
  | {
      type: "command";
      command: string;
      cwd: string;
      output: string;
      failed: boolean | undefined;
      commit?: string;
      /** Without it, the shell is told from the command's words. */
      shell?: "posix" | "powershell";
    }
  /** A call to an outside tool. `recorded` is the text that it saved, if the tool is cpr's. */
  | { type: "tool"; name: string; error?: string; recorded?: string }
  | { type: "task"; id: string; text?: string; status?: TaskStatus }
  /** Replaces the whole list. */
  | { type: "task-list"; tasks: { text: string; status: TaskStatus }[] }
  | { type: "compaction"; id: string; trigger: string }
  | { type: "summary"; text: string };

/** `time` is in milliseconds since 1970, or 0 if the transcript gives none. */
export type SessionEvent = Happening & { time: number };

export interface TranscriptRef {
  sessionId: string;
  /** A locator that only its agent reads: a file's absolute path, say, or a database and a row. It is stored and shown. */
  transcript: string;
}

/** One pass over what is new in a transcript and in those of its sub-agents. */
export interface Reading {
  /** False if there was no cursor, or it does not fit the transcript any more: the events then start from the beginning. */
  resumed: boolean;
  /** Without what the session copied from the one that it was forked from. */
  events: Iterable<SessionEvent>;
  /** Once the events are used up: where to go on next time. It is stored as JSON, so it holds no conversation text. */
  cursor(): unknown;
  /** Once the events are used up: what had to be skipped. */
  problems(): string[];
  /** Once the events are used up: how many records were of a kind that this version does not know. They are no fault. */
  unknown?(): number;
}

/** One agent's transcripts on this machine. */
export interface TranscriptSource {
  /** A session's transcript. It is looked for among those of `folders` first. */
  find(sessionId: string, folders: readonly string[]): string | undefined;
  /** The session that a file belongs to, or undefined if it is not a transcript of this agent. */
  identify(path: string): TranscriptRef | undefined;
  /**
   * Those that may have been started in or below `folders`, judged by their names alone. Given `since`, in milliseconds
   * since 1970, it may leave out those that were already there at that time.
   */
  list(folders: readonly string[], since?: number): TranscriptRef[];
  /** Where a listed session was started, or undefined if its transcript does not say yet. Empty if it is no session of its own. */
  startedIn(transcript: string, folders: readonly string[]): string | undefined;
  /** For a store that is slow to open: a text that changes whenever any session does. While it stays, a start does not look. */
  storeStamp?(): string | undefined;
  /** Without reading it. `signature` changes whenever there is more to read. Undefined if the locator finds nothing. */
  stat(transcript: string): { signature: string; modified: number } | undefined;
  read(transcript: string, cursor: unknown): Reading;
}
