import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CPR, type TestProject } from "./sandbox.ts";

export interface McpOptions {
  clientInfo?: { name: string; version: string };
  env?: Record<string, string>;
  /** Another copy of cpr. */
  script?: string;
}

/** A real stdio session with `cpr mcp`, opened as a client of protocol 2025-11-25 opens it. */
export async function mcpSession(
  project: TestProject,
  args: string[] = [],
  cwd = project.dir,
  options: McpOptions = {},
) {
  const { clientInfo = { name: "test", version: "1" }, env, script = CPR } = options;
  const child = spawn(process.execPath, [script, "mcp", ...args], { cwd, env: { ...project.machine.env, ...env } });
  const closed = once(child, "close");
  const waiting = new Map();
  let count = 0;
  createInterface({ input: child.stdout }).on("line", (line) => waiting.get(JSON.parse(line).id)?.(line));
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = async (method: string, params: object = {}) => {
    const id = ++count;
    const reply = new Promise<string>((resolve) => waiting.set(id, resolve));
    send({ id, method, params });
    return JSON.parse(await reply);
  };

  await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return {
    pid: child.pid,
    request,
    async call(name: string, input: object = {}): Promise<{ text: string; isError: boolean }> {
      const { result, error } = await request("tools/call", { name, arguments: input });
      return error
        ? { text: error.message, isError: true }
        : { text: result.content[0]?.text ?? "", isError: !!result.isError };
    },
    /** Ends its input, and gives the exit code. */
    async close() {
      child.stdin.end();
      return (await closed)[0];
    },
  };
}
