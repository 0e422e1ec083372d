import { join } from "node:path";
import type { ServerReport, SetupTarget } from "@cpr-memory/core";
import {
  type FileChange,
  fields,
  type HookEntry,
  type JsonText,
  parseObject,
  readText,
  SERVER,
  serverLauncher,
  text,
} from "@cpr-memory/core/kit";
import { allProjectEntries, type Place } from "./places.ts";
import { whyOutOfReach } from "./reach.ts";
import { lacksToolHooks } from "./version.ts";

const DAY_MS = 24 * 3600 * 1000;

export const callsServer = (entries: HookEntry[]): boolean => entries.some(({ launcher }) => !launcher);

/** Why the hooks in one settings file could not count on the server, by what the client's state file says. */
export function whyNoServer(state: JsonText, { servers }: Place): string | undefined {
  if (!serverLauncher(state, servers)) return `no MCP server "${SERVER}" from \`cpr init\` is registered beside them`;
  // The user's hooks run in every project, and each can turn the server off or have another of its name.
  const above = servers.slice(0, -1);
  const entries = above.length > 0 ? [above] : allProjectEntries(state);
  const off = entries.find((entry) => {
    const own = [...entry, "mcpServers"];
    const isOther = state.get([...own, SERVER]) !== undefined && !serverLauncher(state, own);
    return isOther || state.list([...entry, "disabledMcpServers"]).includes(SERVER);
  });
  return off && `cpr's MCP server is turned off in ${off.at(-1)}`;
}

interface Setback {
  /** Of a client that is too old. Without it, a session had no server. */
  version?: string;
  sessionId?: string;
  time: number;
}

/**
 * What sessions have shown of the hooks in one settings file. It is kept for a while, or a user with two clients, or
 * with a script that turns servers off, would have the file rewritten at every start.
 */
export class Setbacks {
  private readonly path: string;
  private readonly before: string | undefined;
  private readonly all: Record<string, Setback | undefined>;

  constructor(
    receiptsDir: string,
    private readonly place: Place,
  ) {
    this.path = join(receiptsDir, "claude-code-setbacks.json");
    this.before = readText(this.path);
    this.all = (parseObject(this.before ?? "") ?? {}) as Setbacks["all"];
  }

  get reason(): string | undefined {
    const { version, time } = fields(this.all[this.place.settings]);
    if (!(Math.abs(Date.now() - Number(time)) < (version ? 14 : 1) * DAY_MS)) return undefined;
    return version ? `Claude Code ${text(version)} lacks mcp_tool hooks` : "a session ran without cpr's MCP server";
  }

  hear(server: ServerReport): void {
    const { settings } = this.place;
    const time = Date.now();
    if (!server.running) this.all[settings] = { sessionId: server.sessionId, time };
    else if (lacksToolHooks(server.version)) this.all[settings] = { version: server.version, time };
    else if (server.sessionId && server.sessionId === this.all[settings]?.sessionId) this.forget();
  }

  forget(): void {
    delete this.all[this.place.settings];
  }

  change(): FileChange {
    const after = Object.keys(this.all).length > 0 ? JSON.stringify(this.all) : undefined;
    return { path: this.path, before: this.before, after };
  }
}

/** Where the user's hooks run beside a project's, and where no shell is sure to be there, reminders stay commands. */
export function isServable({ scope, project }: Pick<SetupTarget, "scope" | "project">): boolean {
  return process.platform !== "win32" && !(scope === "project" && project && whyOutOfReach(project));
}

/** The client notes its version in its state file at an interactive start. */
export function isOldClient(state: JsonText): boolean {
  return lacksToolHooks(text(state.get(["lastReleaseNotesSeen"])));
}
