// Connects OpenCode to cpr, which keeps this project's memory. Take it out with `cpr uninstall`.
// It runs inside the client, where an exception fails the user's prompt, so no hook here may throw.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Readable, Writable } from "node:stream";

interface Settings {
  /** The program and first arguments that start cpr. */
  launcher: [string, ...string[]];
  /** A folder that holds the skill, and a `cpr` command for the agent's shell. */
  extras: string;
  /** The files that may hold a project's settings, besides its package.json. */
  configPlaces: string[];
  commands: Record<string, { description: string; template: string }>;
}

declare const SETTINGS: Settings;

/** cpr gives up by itself after 8 seconds. */
const PATIENCE_MS = 10_000;
/** These come with every prompt and tool call. Capture does not depend on a process that lives on. */
const REMINDERS = ["prompt", "before-action", "action-failed", "subagent-start"];
const EDITS = /^(?:edit|multiedit|write|patch|apply_patch)$/;

interface Host {
  directory: string;
  client: { session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> } };
}

interface Part {
  id?: string;
  messageID?: string;
  sessionID?: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  metadata?: Record<string, unknown>;
}

interface ToolCall {
  sessionID: string;
  tool: string;
  args?: Record<string, unknown>;
}

interface Session {
  /** The session that the user started: this one, unless it is a sub-agent's. */
  root: string;
  /** The client stores no system text, so each request is given this again. */
  brief?: Promise<string>;
  /** The id of the latest compaction summary. */
  summary?: string;
  summarising?: boolean;
  /** They go out with the next result or prompt: the client has no hook for an edit that fails. */
  reminders: Promise<string>[];
}

function manifestHasSettings(folder: string): boolean {
  try {
    const { cpr } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8").replace(/^\uFEFF/, ""));
    return typeof cpr === "object" && cpr !== null;
  } catch {
    return false;
  }
}

function hasMemory(folder: string): boolean {
  const here = SETTINGS.configPlaces.some((name) => existsSync(join(folder, name))) || manifestHasSettings(folder);
  return here || (dirname(folder) !== folder && hasMemory(dirname(folder)));
}

function startCpr(...verb: string[]): ChildProcessByStdio<Writable, Readable, null> {
  const [program, ...args] = SETTINGS.launcher;
  const child = spawn(program, [...args, ...verb], { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8");
  return child;
}

/** What cpr has to tell the model, or undefined if it did not answer. */
function askCpr(payload: object): Promise<string | undefined> {
  return new Promise<string | undefined>((resolve) => {
    const child = startCpr("hook", "opencode");
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      resolve(undefined);
    }, PATIENCE_MS);
    const end = (answer: string | undefined): void => {
      clearTimeout(timer);
      resolve(answer);
    };
    let output = "";
    child.on("error", () => end(undefined)).on("close", (code) => end(code === 0 ? output : undefined));
    child.stdout.on("data", (text: string) => {
      output += text;
    });
    child.stdin.end(JSON.stringify(payload));
  }).catch(() => undefined);
}

/** One cpr process that answers reminders until its input ends. A plugin cannot call the client's own MCP servers. */
class KeptCpr {
  hasEnded = false;
  private readonly child = startCpr("mcp");
  private readonly waiting = new Map<number, (answer: string | undefined) => void>();
  private count = 0;

  constructor() {
    const lost = (): void => {
      this.hasEnded = true;
      for (const answer of this.waiting.values()) answer(undefined);
    };
    let begun = "";
    this.child.on("error", lost).on("close", lost);
    this.child.stdout.on("data", (text: string) => {
      const lines = (begun + text).split("\n");
      begun = lines.pop() ?? "";
      for (const line of lines) this.hear(line);
    });
  }

  /** Undefined if the process ended, or is a cpr that has no such tool. */
  ask(payload: object): Promise<string | undefined> {
    const id = ++this.count;
    return new Promise((resolve) => {
      const answer = (text: string | undefined): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        resolve(text);
      };
      const timer = setTimeout(() => {
        answer("");
        this.child.kill("SIGKILL");
      }, PATIENCE_MS);
      this.waiting.set(id, answer);
      const params = { name: "hook", arguments: { agent: "opencode", payload } };
      this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`);
    });
  }

  end(): void {
    this.hasEnded = true;
    this.child.stdin.end();
  }

  private hear(line: string): void {
    try {
      const { id, result } = JSON.parse(line);
      this.waiting.get(id)?.(result && !result.isError ? (result.content[0]?.text ?? "") : undefined);
    } catch {
      // One of the project's own plugins may print.
    }
  }
}

/** The files that a call is about to change. */
function filesOf(args: ToolCall["args"]): string[] {
  const patched = String(args?.patchText ?? "").matchAll(/^\*\*\* (?:Add|Update|Delete) File: *(.+)/gm);
  return [args?.filePath, ...[...patched].map(([, path]) => path)].filter((path) => typeof path === "string");
}

function hooksFor({ client, directory }: Host) {
  const sessions = new Map<string, Promise<Session>>();
  const running = new Set<Promise<unknown>>();
  let kept: KeptCpr | undefined;

  const remind = async (payload: object): Promise<string | undefined> => {
    if (!kept || kept.hasEnded) kept = new KeptCpr();
    return (await kept.ask(payload)) ?? askCpr(payload);
  };

  const sessionOf = (id: string): Promise<Session> => {
    const look = async (): Promise<Session> => {
      const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
      return { root: parent ? (await sessionOf(parent)).root : id, reminders: [] };
    };
    const session = sessions.get(id) ?? look();
    sessions.set(id, session);
    return session;
  };

  const ask = async ({ root }: Session, event: string, details: object = {}): Promise<string> => {
    const payload = { event, sessionId: root, cwd: directory, ...details };
    const asking = REMINDERS.includes(event) ? remind(payload).catch(() => undefined) : askCpr(payload);
    running.add(asking);
    const answer = await asking;
    running.delete(asking);
    if (answer !== undefined || event !== "session-start" || !hasMemory(directory)) return answer ?? "";
    return `cpr memory is off in this session: \`${SETTINGS.launcher.join(" ")}\` did not answer. Ask the user to run \`cpr doctor\`.`;
  };

  const briefOf = (id: string, session: Session): Promise<string> => {
    session.brief ??=
      session.root === id
        ? ask(session, "session-start", session.summary === undefined ? {} : { compacted: true })
        : ask(session, "subagent-start", { subagent: `${id} ${session.summary ?? ""} ${process.pid}` });
    return session.brief;
  };

  const remindersOf = async (session: Session): Promise<string> => {
    const reminders = (await Promise.all(session.reminders.splice(0))).filter(Boolean);
    return reminders.length > 0 ? `<cpr-memory>\n${reminders.join("\n")}\n</cpr-memory>` : "";
  };

  return {
    /** What the user set under the same names stays. */
    async config(config: { mcp?: object; command?: object; skills?: { paths?: string[] } }): Promise<void> {
      config.mcp = { cpr: { type: "local", command: [...SETTINGS.launcher, "mcp"] }, ...config.mcp };
      config.command = { ...SETTINGS.commands, ...config.command };
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), SETTINGS.extras] };
    },

    async "shell.env"({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }): Promise<void> {
      env.PATH = [SETTINGS.extras, env.PATH ?? process.env.PATH].join(delimiter);
      if (sessionID) env.OPENCODE_SESSION_ID = (await sessionOf(sessionID)).root;
    },

    /** The client stores a command's whole template as if the user had typed it. */
    async "command.execute.before"(
      call: { command: string; arguments: string },
      { parts }: { parts: Part[] },
    ): Promise<void> {
      const part = parts.find(({ type, synthetic }) => type === "text" && !synthetic);
      if (part) part.metadata = { ...part.metadata, cprCommand: `/${call.command} ${call.arguments}`.trim() };
    },

    async "chat.message"({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }): Promise<void> {
      const session = await sessionOf(sessionID);
      session.summarising = false;
      await briefOf(sessionID, session);
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      const last = parts.at(-1);
      if (session.root !== sessionID || !last || typed.length === 0) return;
      const prompt = typed.map(({ text, metadata }) => metadata?.cprCommand ?? text).join("\n");
      session.reminders.push(ask(session, "prompt", { prompt }));
      const text = await remindersOf(session);
      const { messageID } = last;
      // Parts are ordered by id.
      if (text) parts.push({ sessionID, messageID, id: `${last.id}x`, type: "text", text, synthetic: true });
    },

    /** Comes before each request of the conversation, so it sees a compaction in time, which an event might not. */
    async "experimental.chat.messages.transform"(
      _: unknown,
      { messages }: { messages: { info: { id: string; sessionID: string; summary?: unknown; error?: unknown } }[] },
    ): Promise<void> {
      const latest = messages.findLast(({ info }) => info.summary === true && !info.error)?.info;
      const session = latest && (await sessionOf(latest.sessionID));
      if (session && session.summary !== latest.id) {
        Object.assign(session, { summary: latest.id, summarising: false, brief: undefined });
      }
    },

    async "experimental.chat.system.transform"(
      { sessionID }: { sessionID?: string },
      { system }: { system: string[] },
    ): Promise<void> {
      if (!sessionID || system[0]?.startsWith("You are a title generator")) return;
      const session = await sessionOf(sessionID);
      // A summary that repeated the brief would be captured as this session's own work.
      const brief = session.summarising ? "" : await briefOf(sessionID, session);
      // Some models refuse a second system message.
      if (brief) system.push([system.pop(), brief].filter(Boolean).join("\n\n"));
    },

    async "experimental.session.compacting"(
      { sessionID }: { sessionID: string },
      { context }: { context: string[] },
    ): Promise<void> {
      const session = await sessionOf(sessionID);
      session.summarising = true;
      const guidance = await ask(session, "before-compaction");
      if (guidance) context.push(guidance);
    },

    /** Only a result can carry a reminder, so cpr looks for one while the tool runs. */
    async "tool.execute.before"({ sessionID, tool }: ToolCall, { args }: Pick<ToolCall, "args">): Promise<void> {
      const session = await sessionOf(sessionID);
      if (tool === "bash") session.reminders.push(ask(session, "before-action", { command: args?.command }));
      if (EDITS.test(tool)) session.reminders.push(ask(session, "before-action", { files: filesOf(args) }));
    },

    async "tool.execute.after"(
      { sessionID, tool, args }: ToolCall,
      result: { output: string; metadata?: { exit?: unknown } },
    ): Promise<void> {
      if (tool !== "bash" && !EDITS.test(tool)) return;
      const session = await sessionOf(sessionID);
      if (result.metadata?.exit) {
        session.reminders.push(ask(session, "action-failed", { command: args?.command, error: result.output }));
      }
      const text = await remindersOf(session);
      if (text) result.output += `\n\n${text}`;
    },

    async event({ event }: { event: { type: string; properties: { sessionID: string } } }): Promise<void> {
      if (event.type !== "session.idle") return;
      const { sessionID } = event.properties;
      const session = await sessionOf(sessionID);
      if (session.root === sessionID) await ask(session, "turn-end");
    },

    /** `opencode run` does not wait for an event's work, but it waits for this. */
    async dispose(): Promise<void> {
      const all = await Promise.all(sessions.values());
      const roots = new Map(all.map((session) => [session.root, session]));
      await Promise.all([...running, ...[...roots.values()].map((session) => ask(session, "session-end"))]);
      kept?.end();
    },
  };
}

export async function Cpr(host: Host): Promise<object> {
  // The client loads both the project's copy of this file and the user's. One answers.
  const shared = globalThis as { cprHosts?: WeakSet<object> };
  shared.cprHosts ??= new WeakSet();
  if (shared.cprHosts.has(host.client)) return {};
  shared.cprHosts.add(host.client);
  const hooks = Object.entries<(input: never, output: never) => Promise<void>>(hooksFor(host));
  return Object.fromEntries(
    hooks.map(([name, hook]) => [name, (input: never, output: never) => hook(input, output).catch(() => {})]),
  );
}
