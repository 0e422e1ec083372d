import type { Environment } from "../../base/places/home.ts";
import type { ServerReport } from "./setup.ts";

/** What the agent is about to do, or just did. */
export interface Action {
  command?: string;
  /** The file that it edits or writes, or each of those in one patch. */
  file?: string | string[];
  /** A file that it reads. */
  read?: string;
}

export type HookMoment =
  /** Where several hooks may report one start, they give it the same `occasion`, and only the first is answered. */
  | { type: "session-start"; source: "new" | "resumed" | "compacted"; occasion?: string }
  /** A copy of a session whose last reply came this many seconds ago. */
  | { type: "session-start"; source: "forked"; idleSeconds: number | undefined }
  | { type: "prompt"; text: string }
  /** `subagent` is set when the action is a sub-agent's, whose context is its own. */
  | { type: "before-action"; action: Action; subagent?: string }
  | { type: "action-failed"; action: Action; error: string; subagent?: string }
  | { type: "subagent-start"; subagent: string }
  | { type: "turn-end"; lastReply: string | undefined }
  | { type: "before-compaction"; trigger: string }
  | { type: "after-compaction" }
  | { type: "session-end" };

export type HookEvent = HookMoment & {
  sessionId: string;
  /** A locator for the agent's `TranscriptSource`. It may be absent, or name what does not exist yet. */
  transcript: string | undefined;
  /** A folder inside the project. */
  cwd: string;
  /** Tells two installed copies of one hook apart, such as a plugin's and a project's. */
  installedBy: string;
  /** Further moments that this one hook stands for. Their answers follow the first one's, in one reply. */
  alongside?: HookMoment[];
  /** This command was run only because the session's MCP server, which should answer, gave no sign of life. */
  standsIn?: boolean;
};

/** UTF-16 code units, or UTF-8 bytes. */
export type ReplyUnit = "characters" | "bytes";

export function sizeIn(unit: ReplyUnit | undefined, text: string): number {
  return unit === "bytes" ? Buffer.byteLength(text) : text.length;
}

/** The tool of `cpr mcp` that takes `{ agent, payload }` for a reminder, and gives what `cpr hook` would print. */
export const HOOK_TOOL = "hook";

/** For an agent whose hooks call that tool. All but `isMissing` are asked in the server. */
export interface ServedHooks {
  /** A client of this version has connected. The report, if any, is for the setup's `renew`. */
  connected(version: string): ServerReport | undefined;
  /** Called before each reminder, so that a command that stands by can tell that it is not needed. */
  answering(sessionId: string): void;
  /** What the client's settings now add to a command's environment. The server's own was fixed at its start. */
  variables(): Environment;
  /** Whether the session has another cpr server. This one then offers no tools, and only answers hooks. */
  isSpare(): boolean;
  /** Asked in a command that `standsIn`. It may wait a little for the server. */
  isMissing(sessionId: string): Promise<boolean>;
}

/**
 * How the shell tells a new session's start from the payload, a flat JSON object with the folder in `cwd`. It then prints
 * the brief that was left ready, and starts no Node.
 */
export interface ShellStart {
  /** The values that each of these fields may have. */
  fields: Record<string, string[]>;
  /** Fields that it must not have. */
  without?: string[];
  sessionField: string;
  /** A variable that, when set, names the folder instead. */
  folderVariable?: string;
  /** The variable that `installedBy` comes from. */
  copyVariable?: string;
  /** What `prepare` does: it adds this text to the file that this variable names. */
  appends?(): { variable: string; text: string };
}

export interface HookProtocol {
  /** The most text that one reply delivers whole. */
  readonly replyLimit: number;
  /** What `replyLimit` counts. Default: characters. */
  readonly replyUnit?: ReplyUnit;
  /** Milliseconds from a hook's start until the agent ends it, for the moments where that is under 8 seconds. */
  readonly deadlines?: Partial<Record<HookMoment["type"], number>>;
  /** For built-in agents: nothing is left ready in a project that has plugins. */
  readonly shellStart?: ShellStart;
  /** Undefined for an event that cpr has no use for. */
  parse(payload: string, env: Environment): HookEvent | undefined;
  /** Called when a session starts in an approved project, to ready the agent's shell. */
  prepare?(env: Environment): void;
  /** Whether a reply to this event reaches the model. If not, cpr keeps what it has to say for later. Default: true. */
  canReply?(event: HookEvent): boolean;
  /** What to print so that `text` reaches the model. Empty where the event allows no reply. */
  reply(event: HookEvent, text: string): string;
  /** The server loads it for a client that gives a built-in agent's name. */
  served?(env: Environment): Promise<ServedHooks>;
}
