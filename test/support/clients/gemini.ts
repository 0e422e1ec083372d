import { test } from "vitest";
import type { TestProject } from "../sandbox.ts";
import { clientOrSkip, GEMINI } from "./install.ts";
import { API_URL, type RunOptions, runAgainst } from "./isolated.ts";
import type { Dialect, Script } from "./scripted-api.ts";

export const CLIENT = await clientOrSkip(GEMINI);
export const geminiTest = test.skipIf(!CLIENT);

export interface Reply {
  text?: string;
  tools?: { name: string; input: Record<string, unknown> }[];
  /** How full the client is told that its context is. From 524,288 on, it compacts before its next request. */
  inputTokens?: number;
  kill?: boolean;
}

export const tool = (name: string, input: Record<string, unknown>): Reply => ({ tools: [{ name, input }] });
export const shell = (command: string) => tool("run_shell_command", { command });

const textOf = (contents) =>
  contents
    .flatMap(({ parts }) => parts)
    .map(({ text, functionResponse }) => text ?? Object.values(functionResponse?.response ?? {}).join("\n"))
    .join("\n");

/** One request, as the model would have received it. */
export class GeminiRequest {
  constructor(
    readonly body,
    readonly streams: boolean,
  ) {}

  /** All of the conversation: prompts, hook context, replies and tool results. */
  get text(): string {
    return textOf(this.body.contents);
  }

  /** What came after the model's last reply. */
  get latest(): string {
    const { contents } = this.body;
    return textOf(contents.slice(contents.findLastIndex(({ role }) => role === "model") + 1));
  }

  get system(): string {
    return JSON.stringify(this.body.systemInstruction ?? "");
  }

  get tools(): string[] {
    return (this.body.tools ?? []).flatMap((each) => each.functionDeclarations ?? []).map(({ name }) => name);
  }

  get kind() {
    if (this.streams) return "turn";
    return this.system.includes("<state_snapshot>") ? "summary" : "aside";
  }
}

const dialect: Dialect<GeminiRequest, Reply> = {
  read: (path, body) =>
    /generateContent$/i.test(path) ? new GeminiRequest(body, path.includes(":stream")) : undefined,
  answer(request, { text, tools = [], inputTokens = 1000 }) {
    const said = request.kind === "summary" ? `<state_snapshot>${text}</state_snapshot>` : text;
    const calls = tools.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    const parts = [...(said ? [{ text: said }] : []), ...calls];
    const answer = {
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: inputTokens, candidatesTokenCount: 20, totalTokenCount: inputTokens + 20 },
    };
    return request.streams ? [answer] : answer;
  },
};

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  // With the default, each prompt first goes to a model that chooses the model.
  model: { name: "gemini-2.5-pro" },
};

/** Adds to the user's settings, and gives the environment of a run. The folder is trusted, as its user would have done. */
function prepare({ machine: { home } }: TestProject) {
  const file = ".gemini/settings.json";
  home.write({ [file]: { ...(home.exists(file) && JSON.parse(home.read(file))), ...SETTINGS } });
  return {
    GEMINI_API_KEY: "made-up-for-the-scripted-api",
    GOOGLE_GEMINI_BASE_URL: API_URL,
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  };
}

export type GeminiOptions = Script<GeminiRequest, Reply> & RunOptions & { args?: string[] };

/** Runs a program that is, or starts, the client. */
export function runGemini(project: TestProject, command: string[], options: GeminiOptions = {}) {
  return runAgainst(dialect, project, command, { ...options, env: { ...prepare(project), ...options.env } });
}

/**
 * One `gemini -p` run against a scripted model. It throws if the client fails or leaves a reply unused. Tools run for
 * real; the shell and the editor need `--yolo` among `args`.
 */
export async function gemini(project: TestProject, prompt: string, options: GeminiOptions = {}) {
  const flags = ["--output-format", "json", ...(options.args ?? []), "-p", prompt];
  const run = await runGemini(project, [process.execPath, CLIENT, ...flags], options);
  if ((run.code !== 0 && !run.killed) || run.unused.length > 0) {
    const ending = `exited with ${run.code} and ${run.unused.length} replies unused`;
    throw new Error(`gemini ${ending}\n${run.stdout.slice(-3000)}${run.stderr}`);
  }
  return {
    sessionId: /"session_id": "([^"]+)"/.exec(run.stdout)?.[1],
    /** The conversation's requests, in order. */
    turns: run.requests.filter(({ kind }) => kind === "turn"),
    summaries: run.requests.filter(({ kind }) => kind === "summary"),
    stderr: run.stderr,
  };
}
