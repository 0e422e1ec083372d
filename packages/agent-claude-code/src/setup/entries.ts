import type { HookSet } from "@cpr-memory/core/kit";
import { HOOK_EVENTS } from "../hooks.ts";

/** In seconds. The client's own limit would let a stuck disk hold a session up for ten minutes. */
const TIMEOUT = 30;

export const HOOKS: HookSet = {
  agent: "claude-code",
  events: Object.values(HOOK_EVENTS).map((event) => ({ ...event, fields: { timeout: TIMEOUT } })),
};

/** The permissions to run these cpr commands, in each of the client's shells. */
export const shellRules = (commands: readonly string[]): string[] =>
  ["Bash", "PowerShell"].flatMap((tool) => commands.map((command) => `${tool}(cpr ${command}:*)`));

/** The client's name for cpr's MCP server when the plugin brings it. */
export const PLUGIN_SERVER = "plugin:cpr:cpr";

export const UNTRACKED: readonly string[] = ["/.claude/settings.local.json", "/.claude/commands/cpr/"];
