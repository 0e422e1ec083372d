import type { Environment } from "../../base/places/home.ts";
import type { HookProtocol } from "./hooks.ts";
import type { AgentSetup } from "./setup.ts";
import type { TranscriptSource } from "./transcripts.ts";

/** All that is particular to one coding agent. Only `hooks` is needed on every turn, so the rest loads on demand. */
export interface Agent {
  hooks: HookProtocol;
  /** The command line that reopens one of its sessions. */
  reopenCommand(sessionId: string): string;
  transcripts(env: Environment): Promise<TranscriptSource>;
  setup(env: Environment): Promise<AgentSetup>;
}
