import type { TestProject } from "./sandbox.ts";

export const SESSION = "5d1e7a90-3c42-4b6f-8e15-0a9b7c6d5e4f";

interface Call {
  name: string;
  args: Record<string, unknown>;
  /** What the model is told. */
  told: string;
  status?: string;
  resultDisplay?: unknown;
}

/** Writes records as Gemini CLI 0.72 does. Each takes a second. */
export class GeminiTranscript {
  records: Record<string, unknown>[] = [];
  /** The ids of the prompts, in order. */
  prompts: string[] = [];
  private serial = 0;

  constructor(
    readonly sessionId = SESSION,
    private time = Date.now() - 3_600_000,
    kind = "main",
  ) {
    const startTime = this.tick();
    this.add({ sessionId, projectHash: "0".repeat(64), startTime, lastUpdated: startTime, kind });
    this.user([{ text: "<session_context>\nThis is the Gemini CLI.\n</session_context>" }]);
  }

  get text() {
    return this.records.map((record) => `${JSON.stringify(record)}\n`).join("");
  }

  add(...records: Record<string, unknown>[]) {
    this.records.push(...records);
    return this;
  }

  private tick() {
    this.time += 1000;
    return new Date(this.time).toISOString();
  }

  message(type: string, content: unknown, more = {}) {
    return { id: `${this.sessionId.slice(0, 8)}-${++this.serial}`, timestamp: this.tick(), type, content, ...more };
  }

  private recorded(message) {
    return this.add(message, { $set: { lastUpdated: message.timestamp } });
  }

  user(parts: unknown[], more = {}) {
    return this.recorded(this.message("user", parts, more));
  }

  /** `context` is what a hook added. */
  prompt(text: string, context?: string) {
    const hook = context && { text: `<hook_context>${context}</hook_context>` };
    const message = this.message("user", hook ? [{ text }, hook] : [{ text }], hook && { displayContent: [{ text }] });
    this.prompts.push(message.id);
    return this.recorded(message);
  }

  private modelMessage(text: string, input: number) {
    return this.message("gemini", text, { thoughts: [], tokens: { input, output: 10 }, model: "gemini-2.5-pro" });
  }

  reply(text: string, inputTokens = 1000) {
    return this.recorded(this.modelMessage(text, inputTokens));
  }

  /** A call that has been asked for, as the hooks of tools find it. */
  asked(name: string, inputTokens = 1000) {
    return this.recorded({
      ...this.modelMessage("", inputTokens),
      toolCalls: [{ id: name, name, status: "scheduled" }],
    });
  }

  call({ name, args, told, status = "success", resultDisplay }: Call, text = "") {
    const message = this.modelMessage(text, 1000);
    const call = { id: `${name}_${message.id}`, name, args, status: "scheduled", timestamp: message.timestamp };
    const response = status === "success" ? { output: told } : { error: told };
    const result = [{ functionResponse: { id: call.id, name, response } }];
    const ended = { ...call, status, timestamp: this.tick(), result, resultDisplay };
    this.recorded(message).add({ ...message, toolCalls: [call] }, { ...message, toolCalls: [ended] });
    return this.user(result);
  }

  shell(command: string, output: string, code = 0, text = "") {
    const lines = [`Output: ${output}`, ...(code ? [`Exit Code: ${code}`] : []), "Process Group PGID: 83"];
    const told = `<untrusted_context>\n${lines.join("\n")}\n</untrusted_context>`;
    return this.call({ name: "run_shell_command", args: { command }, told }, text);
  }

  edit(file_path: string) {
    return this.call({ name: "replace", args: { file_path }, told: `Successfully modified file: ${file_path}` });
  }

  resume() {
    return this.add({ $set: { sessionId: this.sessionId } });
  }

  /** `kept` are prompts that stay in the context, and so are written again. */
  compact(summary: string, ...kept: string[]) {
    const copies = kept.map((text) => this.message("user", [{ text }]));
    const removeIds = this.records.flatMap(({ id }) => id ?? []);
    this.prompts.push(...copies.map(({ id }) => id));
    return this.resume().add(
      this.message("user", [{ text: summary }]),
      this.message("gemini", [{ text: "Got it. Thanks for the additional context!" }]),
      ...copies.flatMap((copy) => [copy, this.message("gemini", [{ text: "A copy of a reply." }])]),
      { $patch: { removeIds } },
    );
  }

  /** Takes back the prompt at this place in `prompts`. */
  rewind(index = -1) {
    return this.add({ $rewindTo: this.prompts.at(index) });
  }

  /** Puts it where the client would, and gives its path. */
  save(project: TestProject, name = `session-2026-01-05T10-00-${this.sessionId.slice(0, 8)}.jsonl`) {
    const dir = project.machine.home.path(".gemini/tmp/shop");
    project.machine.home.write({
      ".gemini/projects.json": { projects: { [project.dir]: "shop" } },
      [`${dir}/.project_root`]: project.dir,
      [`${dir}/chats/${name}`]: this.text,
    });
    return `${dir}/chats/${name}`;
  }
}
