import { appendFileSync } from "node:fs";
import { test } from "vitest";
import type { TestProject } from "../sandbox.ts";
import { CODEX, clientOrSkip } from "./install.ts";
import { API_URL, type RunOptions, runAgainst } from "./isolated.ts";
import type { Dialect, Script } from "./scripted-api.ts";

const CLIENT = await clientOrSkip(CODEX);

/** `test` for what needs the real client. */
export const codexTest = test.skipIf(!CLIENT);

/** What the model answers. */
export interface Reply {
  text?: string;
  /** JavaScript for the `exec` tool, through which the default model calls nearly all others. */
  script?: string;
  /** A tool that is called directly. */
  call?: { name: string; namespace?: string; input: unknown };
  /** How full the client is told that its context is. Near a million, it compacts by itself. */
  inputTokens?: number;
  kill?: boolean;
}

export const tool = (name: string, input: unknown): Reply => ({
  script: `text(await tools.${name}(${JSON.stringify(input)}));`,
});
/** The long wait keeps the client from going on without the result on a busy machine. */
export const shell = (cmd: string) => tool("exec_command", { cmd, yield_time_ms: 30_000 });
export const patch = (body: string) => tool("apply_patch", `*** Begin Patch\n${body}\n*** End Patch`);

function textOf(value): string {
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  return typeof value === "object" && value ? textOf(value.text ?? value.content ?? value.output) : (value ?? "");
}

/** One request, as the model would have received it. */
export class ModelRequest {
  constructor(
    readonly body,
    readonly fromSubagent: boolean,
  ) {}

  /** All of the conversation: instructions, prompts, hook context, replies and tool results. */
  get text() {
    return textOf(this.body.input);
  }

  /** What came after the model's last reply or call. */
  get latest() {
    const { input } = this.body;
    const last = input.findLastIndex(({ role, type }) => role === "assistant" || type?.endsWith("_call"));
    return textOf(input.slice(last + 1));
  }

  get kind() {
    if (textOf(this.body.input.at(-1)).includes("CONTEXT CHECKPOINT COMPACTION")) return "summary";
    return this.body.text?.format?.type === "json_schema" ? "aside" : "turn";
  }
}

let serial = 0;

const responsesApi: Dialect<ModelRequest, Reply> = {
  read: (path, body, headers) =>
    path === "/v1/responses" ? new ModelRequest(body, "x-openai-subagent" in headers) : undefined,

  answer(_, { text, script, call, inputTokens = 100 }) {
    const id = `${++serial}`;
    const { input, ...named } = call ?? {};
    const items = [
      text && { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] },
      script && { type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: script },
      call && { type: "function_call", call_id: `call_${id}`, ...named, arguments: JSON.stringify(input) },
    ];
    const usage = { input_tokens: inputTokens, output_tokens: 10, total_tokens: inputTokens + 10 };
    return [
      { type: "response.created", response: { id } },
      ...items.filter(Boolean).map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

/** Given on the command line, so that the user's config.toml holds only what cpr and the user put there. */
const SETTINGS = [
  'model_provider="scripted"',
  `model_providers.scripted={name="scripted",base_url="${API_URL}/v1",env_key="MADE_UP_KEY",request_max_retries=0,stream_max_retries=0}`,
  "check_for_update_on_startup=false",
  "analytics.enabled=false",
  "feedback.enabled=false",
  // The client waits only a second for an MCP server, which a busy machine may not manage.
  "mcp_optional_startup_grace_ms=20000",
  ...["apps", "plugins", "remote_plugin", "daemon_auto_start", "daemon_updates"].map(
    (name) => `features.${name}=false`,
  ),
];

export type CodexOptions = Script<ModelRequest, Reply> & RunOptions & { args?: string[]; settings?: string[] };

async function run(project: TestProject, before: string[], args: string[], options: CodexOptions) {
  const settings = [...SETTINGS, ...(options.settings ?? [])].flatMap((setting) => ["-c", setting]);
  const env = { MADE_UP_KEY: "made-up-for-the-scripted-api", ...options.env };
  const ran = await runAgainst(responsesApi, project, [...before, CLIENT, ...settings, ...args], { ...options, env });
  if ((ran.code !== 0 && !ran.killed) || ran.unused.length > 0) {
    const ending = `exited with ${ran.code} and ${ran.unused.length} replies unused`;
    throw new Error(`codex ${ending}\n${ran.stdout.slice(-3000)}${ran.stderr.slice(-3000)}`);
  }
  return {
    /** All that the client printed. */
    events: ran.stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : [])),
    /** The conversation's requests, in order. */
    turns: ran.requests.filter(({ kind }) => kind === "turn"),
    stderr: ran.stderr,
  };
}

/**
 * One `codex exec` run against a scripted model. It throws if the client fails or leaves a reply unused. Commands run
 * for real, outside the client's sandbox unless `settings` names one. `args` may be `["resume", id]`.
 */
export async function codex(project: TestProject, prompt: string, options: CodexOptions = {}) {
  const settings = ['sandbox_mode="danger-full-access"', ...(options.settings ?? [])];
  const ran = await run(project, [], ["exec", "--json", ...(options.args ?? []), prompt], { ...options, settings });
  return { ...ran, sessionId: ran.events.find(({ type }) => type === "thread.started")?.thread_id as string };
}

/** Makes these calls of `codex app-server`, as an editor does. See codex-app.js. `events` are their results. */
export function codexApp(project: TestProject, calls: [method: string, params: object][], options: CodexOptions = {}) {
  const driver = [process.execPath, `${import.meta.dirname}/codex-app.js`];
  return run(project, driver, ["app-server"], { ...options, input: JSON.stringify(calls) });
}

/** Stores what the client stores when a person trusts the project, and then each of its hooks by the client's own hash. */
export async function trustInCodex(project: TestProject) {
  const { home } = project.machine;
  const add = (text: string) => appendFileSync(home.path(".codex/config.toml"), text);
  if (!home.exists(".codex/config.toml")) home.write({ ".codex/config.toml": "" });
  const entry = `[projects.${JSON.stringify(project.dir)}]`;
  if (!home.read(".codex/config.toml").includes(entry)) add(`\n${entry}\ntrust_level = "trusted"\n`);
  const { events } = await codexApp(project, [["hooks/list", { cwds: [project.dir] }]]);
  for (const { key, currentHash, trustStatus } of events[0].data[0].hooks) {
    if (trustStatus === "untrusted") add(`\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
  }
}
