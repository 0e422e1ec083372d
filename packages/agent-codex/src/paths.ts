import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@cpr-memory/core";

/** The client's own folder: user settings, approvals and transcripts. */
export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homedir(), ".codex");
}
