import { HOOK_TOOL, type HookMoment, type HookSet, SERVER } from "@cpr-memory/core/kit";
import { HOOK_EVENTS } from "../hooks.ts";

const AGENT = "claude-code";
/** In seconds. The client's own limit would let a stuck disk hold a session up for ten minutes. */
const TIMEOUT = 30;

/** What each reminder needs of the client's payload. A whole `tool_input` would bring the text of every file written. */
const NEEDS: Partial<Record<HookMoment["type"], string[]>> = {
  prompt: ["prompt"],
  "before-action": ["agent_id", "tool_name", "tool_input.command", "tool_input.file_path", "tool_input.notebook_path"],
  "action-failed": ["agent_id", "tool_name", "tool_input.command", "error", "is_interrupt"],
  "subagent-start": ["agent_id"],
};

/**
 * The client need not wait for these, and lets them run to their end. `claude -p` would kill Stop or PostCompact on its
 * way out, perhaps with the worker that they have just started.
 */
const UNWAITED: readonly string[] = ["session-end"];

/** Ends the command unless the session's server is gone (see served.ts). The client fails a hook that leaves its input. */
const STANDBY =
  `if f=\${TMPDIR:-/tmp}/cpr-server-$CLAUDE_CODE_SESSION_ID; test -O "$f" && read -r p <"$f" && kill -0 "$p" 2>/dev/null; ` +
  "then exec cat >/dev/null; else export CPR_STANDBY=1; fi; ";

function payloadWith(paths: string[]): object {
  const payload: Record<string, unknown> = {};
  for (const path of ["hook_event_name", "session_id", "transcript_path", "cwd", ...paths]) {
    const [name = "", inner] = path.split(".");
    payload[name] = inner ? { ...(payload[name] as object), [inner]: `\${${path}}` } : `\${${path}}`;
  }
  return payload;
}

/** With a `server`, reminders are calls to it. A command beside the prompt's notices when that server is not there. */
export function hookSet(server?: string): HookSet {
  const events = Object.entries(HOOK_EVENTS).flatMap(([type, event]): HookSet["events"] => {
    const command = { ...event, fields: { timeout: TIMEOUT }, async: UNWAITED.includes(type) };
    const needs = NEEDS[type as HookMoment["type"]];
    if (!server || !needs) return [command];
    const call = { server, tool: HOOK_TOOL, input: { agent: AGENT, payload: payloadWith(needs) } };
    return [...(type === "prompt" ? [{ ...command, guard: STANDBY }] : []), { ...command, call }];
  });
  return { agent: AGENT, events };
}

export const COMMAND_HOOKS: HookSet = hookSet();
export const HOOKS: HookSet = hookSet(SERVER);

/** The permissions to run these cpr commands, in each of the client's shells. */
export const shellRules = (commands: readonly string[]): string[] =>
  ["Bash", "PowerShell"].flatMap((tool) => commands.map((command) => `${tool}(cpr ${command}:*)`));

export const UNTRACKED: readonly string[] = ["/.claude/settings.local.json", "/.claude/commands/cpr/"];
