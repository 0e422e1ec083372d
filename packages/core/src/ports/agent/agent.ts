import type { Environment } from "../../base/places/home.ts";
import type { HookProtocol } from "./hooks.ts";
import type { AgentInstructions } from "./instructions.ts";
import type { AgentSetup } from "./setup.ts";
import type { TranscriptSource } from "./transcripts.ts";

/** Notes that an agent kept on a project by itself, which `cpr import` can bring in. */
export interface ImportSource {
  /** What to call it, such as "Acme's saved notes". */
  name: string;
  /** A file or folder. It need not exist. */
  path: string;
  /** What else these notes may be about, if anything. They are then imported only when the user names them. */
  sharedWith?(): string | undefined;
}

export interface ImportSources {
  sources: ImportSource[];
  /** Folders of the user's own. What is imported from these, or from a source, stays private. */
  personal: string[];
}

/**
 * All that is particular to one coding agent. cpr does without any part that is left out. Only `hooks` is needed on
 * every turn, so the large parts load on demand.
 */
export interface Agent {
  /** What people call it. Default: the name that it is registered under. */
  title?: string;
  /** Whether this user has it, so that `cpr init` sets it up. It runs no program. */
  detect?(env: Environment): boolean;
  hooks?: HookProtocol;
  /** The command line that reopens one of its sessions. */
  reopenCommand?(sessionId: string): string;
  /** The id of the session whose shell has this environment, if it is one of this agent's. */
  currentSession?(env: Environment): string | undefined;
  transcripts?(env: Environment): Promise<TranscriptSource>;
  setup?(env: Environment): Promise<AgentSetup>;
  instructions?(env: Environment): Promise<AgentInstructions>;
  /** `root` is the repository's main worktree. */
  importSources?(env: Environment, root: string): Promise<ImportSources>;
}
