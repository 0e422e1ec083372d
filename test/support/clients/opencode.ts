import { test } from "vitest";
import type { TestProject } from "../sandbox.ts";
import { clientOrSkip, OPENCODE } from "./install.ts";
import { API_URL, type RunOptions, runAgainst } from "./isolated.ts";
import type { Dialect, Script } from "./scripted-api.ts";

const CLIENT = await clientOrSkip(OPENCODE);

/** `test` for what needs the real client. */
export const opencodeTest = test.skipIf(!CLIENT);

/** What the model answers. */
export interface Reply {
  text?: string;
  tools?: { name: string; input: unknown }[];
  /** How full the client is told that its context is. Near a million on a tool call, it compacts by itself. */
  inputTokens?: number;
  kill?: boolean;
}

export const tool = (name: string, input: unknown): Reply => ({ tools: [{ name, input }] });
export const bash = (command: string) => tool("bash", { command });

function textOf(value): string {
  if (Array.isArray(value)) return value.map(textOf).join("\n");
  return typeof value === "object" && value ? textOf(value.text ?? value.content) : (value ?? "");
}

/** One request, as the model would have received it. */
export class ModelRequest {
  constructor(readonly body) {}

  /** All of the conversation: system text, prompts, replies and tool results. */
  get text() {
    return textOf(this.body.messages);
  }

  /** What came after the model's last reply, without the system text. */
  get latest() {
    const { messages } = this.body;
    return textOf(messages.slice(messages.findLastIndex(({ role }) => role === "assistant" || role === "system") + 1));
  }

  get tools(): string[] {
    return (this.body.tools ?? []).map((each) => each.function.name);
  }

  get kind() {
    if (this.tools.length > 0) return "turn";
    return textOf(this.body.messages[0]).includes("title generator") ? "aside" : "summary";
  }
}

let serial = 0;

const chatCompletions = (title: string): Dialect<ModelRequest, Reply> => ({
  read: (path, body) => (path === "/v1/chat/completions" ? new ModelRequest(body) : undefined),

  answer({ kind }, { text, tools = [], inputTokens = 100 }) {
    const id = `${++serial}`;
    const calls = tools.map(({ name, input }, index) => ({
      index,
      id: `call_${id}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const delta = { role: "assistant", content: kind === "aside" ? title : text, tool_calls: calls[0] && calls };
    const usage = { prompt_tokens: inputTokens, completion_tokens: 10, total_tokens: inputTokens + 10 };
    return [
      { id, choices: [{ index: 0, delta }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason: calls[0] ? "tool_calls" : "stop" }], usage },
      "[DONE]",
    ];
  },
});

const ENVIRONMENT = {
  // Merged over the user's and the project's files, which hold only what cpr and the user put there.
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    autoupdate: false,
    share: "disabled",
    enabled_providers: ["scripted"],
    model: "scripted/model",
    provider: {
      scripted: {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${API_URL}/v1`, apiKey: "made-up-for-the-scripted-api" },
        models: { model: { tool_call: true, limit: { context: 200_000, output: 8000 } } },
      },
    },
  }),
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  // The client installs a package into each of its settings folders, and plugins wait for that.
  npm_config_offline: "true",
};

export type OpenCodeOptions = Script<ModelRequest, Reply> & RunOptions & { args?: string[]; title?: string };

/** Runs `opencode <args>`, such as `export`. It throws if the client fails or leaves a reply unused. */
export async function opencodeCommand(project: TestProject, args: string[], options: OpenCodeOptions = {}) {
  const env = { ...ENVIRONMENT, ...options.env };
  const ran = await runAgainst(chatCompletions(options.title ?? ""), project, [CLIENT, ...args], { ...options, env });
  if ((ran.code !== 0 && !ran.killed) || ran.unused.length > 0) {
    const ending = `exited with ${ran.code} and ${ran.unused.length} replies unused`;
    throw new Error(`opencode ${ending}\n${ran.stdout.slice(-3000)}${ran.stderr.slice(-3000)}`);
  }
  return ran;
}

/** One `opencode run` against a scripted model. Tools run for real. `args` may be `["--session", id]`. */
export async function opencode(project: TestProject, prompt: string, options: OpenCodeOptions = {}) {
  const args = ["run", "--format", "json", ...(options.args ?? []), ...(prompt ? [prompt] : [])];
  const { stdout, stderr, requests } = await opencodeCommand(project, args, options);
  return {
    sessionId: /"sessionID":"(\w+)"/.exec(stdout)?.[1] as string,
    /** The conversation's requests, in order. */
    turns: requests.filter(({ kind }) => kind === "turn"),
    /** Those for a title or a summary. */
    others: requests.filter(({ kind }) => kind !== "turn"),
    stderr,
  };
}
