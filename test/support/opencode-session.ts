import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "libsql";
import type { Folder } from "./sandbox.ts";

/** The columns and indexes of the client's database that bear on reading it. */
const SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS session (id TEXT PRIMARY KEY, parent_id TEXT, directory, title, revert, time_created INTEGER, time_updated INTEGER, permission);
  CREATE TABLE IF NOT EXISTS message (id TEXT PRIMARY KEY, session_id TEXT, time_created INTEGER, time_updated INTEGER, data TEXT);
  CREATE TABLE IF NOT EXISTS part (id TEXT PRIMARY KEY, message_id TEXT, time_updated INTEGER, data TEXT);
  CREATE INDEX IF NOT EXISTS by_parent ON session (parent_id);
  CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
  CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id);`;

export const DATA_DIR = ".local/share/opencode";

/** Builds an OpenCode session. Each change is also kept as the write that the client would make, in `writes`. */
export class OpenCodeSession {
  readonly info;
  messages = [];
  readonly writes: [sql: string, ...values: unknown[]][] = [];
  private clock: { now: number };

  constructor(
    directory: string,
    readonly id = "ses_first",
    parent?: OpenCodeSession,
    start = Date.UTC(2026, 2, 1, 9),
  ) {
    this.clock = { now: start };
    if (parent) Object.assign(this, { clock: parent.clock, writes: parent.writes });
    const title = "New session - 2026-03-01T09:00:00.000Z";
    this.info = { id, parentID: parent?.id, directory, title, time: { created: this.tick() } };
    this.update({});
  }

  update(changes: object) {
    const { id, parentID = null, directory, title, revert, time, permission } = Object.assign(this.info, changes);
    time.updated = this.tick();
    const undone = revert ? JSON.stringify(revert) : null;
    return this.write(
      "session",
      id,
      parentID,
      directory,
      title,
      undone,
      time.created,
      time.updated,
      permission ? JSON.stringify(permission) : null,
    );
  }

  message(info: object, parts: object[] = []) {
    const created = this.tick();
    this.messages.push({ info: { id: `msg_${created}${this.id}`, time: { created }, ...info }, parts: [] });
    this.writeMessage();
    for (const part of parts) this.part(part);
    return this;
  }

  /** Adds a part to the last message, or with `replace` changes its last part. */
  part(data: object, replace = false) {
    const { info, parts } = this.messages.at(-1);
    const id = replace ? parts.pop().id : `prt_${this.tick()}${this.id}`;
    parts.push({ id, ...data });
    return this.write("part", id, info.id, this.tick(), JSON.stringify(data));
  }

  prompt(text: string, more: object = {}) {
    return this.message({ role: "user" }, [{ type: "text", text, ...more }]).update({});
  }

  /** Starts a step of the model's, which `finish` ends. */
  step(info: object = {}) {
    return this.message({ role: "assistant", path: { cwd: this.info.directory }, ...info }, [{ type: "step-start" }]);
  }

  finish() {
    this.part({ type: "step-finish" });
    this.messages.at(-1).info.time.completed = this.tick();
    return this.writeMessage();
  }

  reply(text: string, info: object = {}) {
    const start = this.clock.now;
    this.step(info).part({ type: "text", text: "", time: { start } });
    return this.part({ type: "text", text, time: { start, end: this.tick() } }, true).finish();
  }

  /** `meanwhile` happens while the call runs. */
  tool(
    tool: string,
    input: object,
    result: { output?: string; error?: string; metadata?: object },
    meanwhile = () => {},
  ) {
    const start = this.clock.now;
    const running = { status: "running", input, metadata: result.metadata, time: { start } };
    this.step().part({ type: "tool", tool, state: running });
    meanwhile();
    const state = { status: result.error ? "error" : "completed", input, ...result, time: { start, end: this.tick() } };
    return this.part({ type: "tool", tool, state }, true).finish();
  }

  bash(command: string, output = "", exit = 0) {
    return this.tool("bash", { command }, { output, metadata: { output, exit } });
  }

  edit(file: string) {
    const input = { filePath: `${this.info.directory}/${file}`, oldString: "a", newString: "b" };
    return this.tool("edit", input, { output: "Edit applied successfully." });
  }

  subagent(id: string, report: string, work: (child: OpenCodeSession) => unknown) {
    const output = `<task id="${id}" state="completed">\n<task_result>\n${report}\n</task_result>\n</task>`;
    const run = () => work(new OpenCodeSession(this.info.directory, id, this).prompt("The sub-agent's orders."));
    return this.tool("task", {}, { output, metadata: { sessionId: id } }, run);
  }

  compact(summary: string, overflow = false) {
    this.message({ role: "user" }, [{ type: "compaction", auto: true, overflow }]);
    return this.reply(summary, { summary: true });
  }

  /** `/undo` of the last prompt. */
  undo() {
    return this.update({ revert: { messageID: this.messages.findLast(({ info }) => info.role === "user").info.id } });
  }

  /** What the client does with an undo when the next prompt comes. */
  dropUndone() {
    const from = this.messages.findIndex(({ info }) => info.id === this.info.revert.messageID);
    for (const { info } of this.messages.splice(from)) this.writes.push(["DELETE FROM message WHERE id = ?", info.id]);
    return this.update({ revert: undefined });
  }

  /** Makes the first `count` writes that are not made yet. */
  save(home: Folder, count = this.writes.length) {
    const path = home.path(DATA_DIR, "opencode.db");
    mkdirSync(dirname(path), { recursive: true });
    const database = new Database(path);
    database.exec(`PRAGMA synchronous = OFF; ${SCHEMA} BEGIN`);
    const prepared = {};
    for (const [sql, ...values] of this.writes.splice(0, count)) {
      prepared[sql] ??= database.prepare(sql);
      prepared[sql].run(values);
    }
    database.exec("COMMIT");
    database.close();
    return `${path}#${this.id}`;
  }

  /** As `opencode export` prints it. */
  exported() {
    return JSON.stringify({ info: this.info, messages: this.messages }, null, 2);
  }

  /** As clients before 1.2 kept it. */
  saveAsFiles(home: Folder) {
    const write = (path: string, record: object) => home.write({ [`${DATA_DIR}/storage/${path}.json`]: record });
    write(`session/0a1b/${this.id}`, this.info);
    for (const { info, parts } of this.messages) {
      write(`message/${this.id}/${info.id}`, info);
      for (const part of parts) write(`part/${info.id}/${part.id}`, part);
    }
  }

  private tick() {
    this.clock.now += 100;
    return this.clock.now;
  }

  private writeMessage() {
    const { id, ...data } = this.messages.at(-1).info;
    return this.write("message", id, this.id, data.time.created, this.tick(), JSON.stringify(data));
  }

  private write(table: string, ...values: unknown[]) {
    this.writes.push([`REPLACE INTO ${table} VALUES (${values.map(() => "?")})`, ...values]);
    return this;
  }
}
