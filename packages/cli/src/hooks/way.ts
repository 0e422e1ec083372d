// Whether an agent's reminders go through the MCP server follows from what its sessions show.
import type { Environment, HookEvent, HookProtocol, ServerReport } from "@cpr-memory/core";
import { renewal } from "@cpr-memory/core/features/setup";
import { isDisabled, unattended } from "@cpr-memory/core/workspace";
import { open } from "../built-in-plugins.ts";
import { logFailure } from "./respond.ts";

/** Has the agent's hooks rewritten to suit. A failure goes to the log, and the hooks stay as they were. */
export async function report(agent: string, server: ServerReport, dir: string, env: Environment): Promise<void> {
  if (isDisabled(env)) return;
  try {
    await (await open(dir, unattended(env))).get(renewal).follow(agent, server);
  } catch (error) {
    logFailure(dir, "updating the hooks", error);
  }
}

/** For a command that has answered in the server's place. The server may only be slow to start. */
export async function withoutServer(
  agent: string,
  protocol: HookProtocol,
  { sessionId, cwd }: HookEvent,
  env: Environment,
): Promise<void> {
  const served = !isDisabled(env) && (await protocol.served?.(env));
  if (served && (await served.isMissing(sessionId))) await report(agent, { running: false, sessionId }, cwd, env);
}
