import { test } from "vitest";
import { CLAUDE_CODE, clientOrSkip } from "../clients/install.ts";
import { API_URL, runAgainst, SCRATCH } from "../clients/isolated.ts";
import type { TestProject } from "../sandbox.ts";
import { messagesApi, type Script, type ToolCall } from "./api.ts";

export const API_KEY = "sk-ant-made-up-for-the-scripted-api";

export const CLIENT = await clientOrSkip(CLAUDE_CODE);

/** `test` for what needs the real client. If that cannot be fetched, CI fails and anywhere else it is skipped. */
export const clientTest = test.skipIf(!CLIENT);

export const tool = (name: string, input: ToolCall["input"]) => ({ tools: [{ name, input }] });
export const bash = (command: string) => tool("Bash", { command });

export interface ClientOptions extends Script {
  args?: string[];
  /** From the project's folder. */
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs a program that is, or starts, the client: with the machine's own home and nothing of this process's. */
export function runIsolated(project: TestProject, command: string[], options: ClientOptions = {}, input = "") {
  const env = {
    CLAUDE_CODE_TMPDIR: SCRATCH,
    ANTHROPIC_BASE_URL: API_URL,
    ANTHROPIC_API_KEY: API_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    ...options.env,
  };
  return runAgainst(messagesApi, project, command, { ...options, env, input });
}

/** Runs `claude <args>`, such as `plugin validate`, and throws unless it succeeds. */
export async function claudeCommand(project: TestProject, args: string[], options: ClientOptions = {}) {
  const { code, stdout, stderr } = await runIsolated(project, [CLIENT, ...args], options);
  if (code !== 0) throw new Error(`claude ${args.join(" ")} exited with ${code}\n${stdout}${stderr}`);
  return stdout;
}

/**
 * One `claude -p` run against a scripted model. It throws if the client fails or leaves a reply unused. Tools run for
 * real, and only those that the settings or `allow` permit.
 */
export async function claude(project: TestProject, prompt: string, options: ClientOptions & { allow?: string } = {}) {
  const flags = ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "default"];
  const allowed = options.allow ? ["--allowedTools", options.allow] : [];
  const run = await runIsolated(project, [CLIENT, ...flags, ...allowed, ...(options.args ?? [])], options, prompt);
  if ((run.code !== 0 && !run.killed) || run.unused.length > 0) {
    const ending = `exited with ${run.code} and ${run.unused.length} replies unused`;
    throw new Error(`claude ${ending}\n${run.stdout.slice(-3000)}${run.stderr}`);
  }
  const lines = run.stdout.split("\n").slice(0, -1);
  const events = lines.map((line) => JSON.parse(line));
  const init = events.find(({ subtype }) => subtype === "init");
  return {
    sessionId: init.session_id as string,
    /** The client's own account of its `mcp_servers`, `tools`, `slash_commands` and `skills`. */
    init,
    /** All that the client printed. */
    events,
    /** The conversation's requests, in order. */
    turns: run.requests.filter(({ kind }) => kind === "turn"),
    summaries: run.requests.filter(({ kind }) => kind === "summary"),
    /** The tool calls that would have needed the user's approval. */
    denied: events.findLast(({ type }) => type === "result")?.permission_denials ?? [],
    stderr: run.stderr,
  };
}
