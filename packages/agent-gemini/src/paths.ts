import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@cpr-memory/core";

/** The client's own folder: user settings, trusted folders and transcripts. */
export function configDir(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || homedir(), ".gemini");
}

/** The settings of a client started in `folder`, the file that wins first. It looks in no folder above. */
export function settingsFiles(folder: string, env: Environment): string[] {
  return [join(folder, ".gemini", "settings.json"), join(configDir(env), "settings.json")];
}
