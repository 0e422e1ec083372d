import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { Environment } from "@cpr-memory/core";

/** What `cpr hook` prints for this payload. It logs its own failures, and ends by its own deadline. */
export async function byCommand(agent: string, payload: string, cwd: string, env: Environment): Promise<string> {
  const args = [process.argv[1] ?? "", "hook", agent];
  const child = spawn(process.execPath, args, { cwd, env, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  child.stdin.on("error", () => {}).end(payload);
  const [reply] = await Promise.all([text(child.stdout), once(child, "spawn")]);
  return reply;
}
