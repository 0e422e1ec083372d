import { appendFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Environment } from "@cpr-memory/core";
import { commandLine } from "@cpr-memory/core/kit";

/**
 * Makes `cpr` in the agent's shell mean the cpr that runs this hook, also where it is installed only in the project.
 * The client gives a SessionStart hook a file that it sources before each command.
 */
export function commandDefinition(): { variable: string; text: string } {
  const posix = (path: string): string => path.replaceAll(sep, "/");
  const command = commandLine([posix(process.execPath), posix(join(import.meta.dirname, "cpr.cjs"))]);
  return { variable: "CLAUDE_ENV_FILE", text: `cpr() { ${command} "$@"; }\n` };
}

export function exposeCommand(env: Environment): void {
  const { variable, text } = commandDefinition();
  if (env[variable]) appendFileSync(env[variable], text);
}
