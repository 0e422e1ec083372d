import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

type Fields = Record<string, unknown>;

/** A thread's or a turn's id in the client's form. Like the client's, they sort by age. */
export const codexId = (number: number) => `0199a213-${number.toString(16).padStart(4, "0")}-7000-8000-000000000000`;

export interface RolloutOptions {
  id?: string;
  /** The file's own id, if it goes on from a rewind. */
  file?: string;
  start?: string;
  /** More of the first line. `history_mode: "legacy"` leaves the ordinals out. */
  meta?: Fields;
}

/** Writes a transcript as Codex does: `new Rollout(cwd).prompt("…").command("npm test").reply("…").save(codexHome)`. */
export class Rollout {
  readonly id: string;
  readonly name: string;
  /** The lines that are not saved yet. */
  lines: string[] = [];
  ordinal: number | undefined;
  /** How much later each record is than the last. */
  step = 1000;
  private time: number;
  private calls = 0;

  constructor(
    readonly cwd: string,
    { id = codexId(1), file, start = "2026-03-05T14:20:00Z", meta = {} }: RolloutOptions = {},
  ) {
    this.id = id;
    this.time = Date.parse(start);
    this.name = `rollout-${start.slice(0, 19).replaceAll(":", "-")}-${id}${file ? `_${file}` : ""}.jsonl`;
    this.ordinal = meta.history_mode === "legacy" ? undefined : (meta.history_base?.end_ordinal_exclusive ?? 0);
    this.add("session_meta", { id, cwd, source: "cli", history_mode: "paginated", git: { branch: "main" }, ...meta });
  }

  add(type: string, payload: Fields) {
    this.time += this.step;
    const ordinal = this.ordinal === undefined ? undefined : this.ordinal++;
    this.lines.push(`${JSON.stringify({ timestamp: new Date(this.time).toISOString(), ordinal, type, payload })}\n`);
    return this;
  }

  event(type: string, fields: Fields = {}) {
    return this.add("event_msg", { type, ...fields });
  }

  item(type: string, fields: Fields = {}) {
    return this.event("item_completed", { item: { type, ...fields } });
  }

  /** What the model was sent or said. The client writes it beside each item, and alone for what it injects. */
  message(role: string, text: string) {
    return this.add("response_item", { type: "message", role, content: [{ type: "input_text", text }] });
  }

  prompt(text: string) {
    return this.message("user", text).item("UserMessage", { content: [{ type: "text", text }] });
  }

  reply(text: string) {
    return this.item("AgentMessage", { content: [{ type: "Text", text }] }).message("assistant", text);
  }

  /** A call and its result. Text as `input` makes it a free-form tool's. `between` adds what is written meanwhile. */
  call(name: string, input: unknown, output: unknown, between?: (id: string) => unknown) {
    const call_id = `call_${++this.calls}`;
    const type = typeof input === "string" ? "custom_tool_call" : "function_call";
    const given = typeof input === "string" ? { input } : { arguments: JSON.stringify(input) };
    this.add("response_item", { type, name, call_id, ...given });
    between?.(call_id);
    return this.add("response_item", { type: `${type}_output`, call_id, output });
  }

  /** A script that calls one tool. */
  script(tool: string, input: unknown, printed: string, between?: (id: string) => unknown) {
    const output = ["Script completed\nOutput:\n", printed].map((text) => ({ type: "input_text", text }));
    return this.call("exec", `text(await tools.${tool}(${JSON.stringify(input)}));`, output, between);
  }

  command(cmd: string, output = "", exit_code = 0) {
    const status = exit_code === 0 ? "completed" : "failed";
    const run = { command: ["/bin/bash", "-lc", cmd], cwd: pathToFileURL(this.cwd).href, status };
    return this.script("exec_command", { cmd }, JSON.stringify({ chunk_id: "a1", exit_code, output }), (id) =>
      this.item("CommandExecution", { id, ...run, aggregated_output: output, exit_code }),
    );
  }

  edit(file: string, type = "update") {
    return this.item("FileChange", { changes: { [join(this.cwd, file)]: { type } }, status: "completed" });
  }

  /** Appends the new lines to its file in the client's folder, and returns the path. */
  save(home: string) {
    const path = join(home, "sessions", ...this.name.slice(8, 18).split("-"), this.name);
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, this.lines.splice(0).join(""));
    return path;
  }
}
