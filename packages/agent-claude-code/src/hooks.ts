import { basename, dirname } from "node:path";
import type { Action, HookEvent, HookProtocol } from "@cpr-memory/core";
import type { HookMoment } from "@cpr-memory/core/kit";
import { projectSlug } from "./paths.ts";
import { commandDefinition, exposeCommand } from "./setup/shell.ts";
import { isRelayed } from "./transcript/relayed.ts";

type Payload = Record<string, unknown>;

/** The client's name for each moment, and the tools for which cpr wants it. */
export const HOOK_EVENTS: Record<HookMoment["type"], { name: string; matcher?: string }> = {
  "session-start": { name: "SessionStart" },
  prompt: { name: "UserPromptSubmit" },
  "before-action": { name: "PreToolUse", matcher: "Bash|PowerShell|Read|Edit|Write|MultiEdit|NotebookEdit" },
  "action-failed": { name: "PostToolUseFailure", matcher: "Bash|PowerShell" },
  "subagent-start": { name: "SubagentStart" },
  "turn-end": { name: "Stop" },
  "before-compaction": { name: "PreCompact" },
  "after-compaction": { name: "PostCompact" },
  "session-end": { name: "SessionEnd" },
};

const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

function actionOf(payload: Payload): Action {
  const input = (payload.tool_input ?? {}) as Payload;
  if (payload.tool_name === "Bash" || payload.tool_name === "PowerShell") return { command: text(input.command) };
  if (payload.tool_name === "Read") return { read: text(input.file_path) };
  const file = text(input.file_path) ?? text(input.notebook_path);
  return /Edit$|^Write$/.test(String(payload.tool_name)) ? { file } : {};
}

function momentOf(payload: Payload): HookMoment | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const { source, seconds_since_last_response: idle } = payload;
      const type = "session-start";
      if (source === "fork")
        return { type, source: "forked", idleSeconds: typeof idle === "number" ? idle : undefined };
      return { type, source: source === "resume" ? "resumed" : source === "compact" ? "compacted" : "new" };
    }
    case "UserPromptSubmit": {
      const prompt = text(payload.prompt) ?? "";
      return { type: "prompt", text: isRelayed(prompt) ? "" : prompt };
    }
    case "PreToolUse":
      return { type: "before-action", action: actionOf(payload), subagent: text(payload.agent_id) };
    case "PostToolUseFailure":
      // In a call to the MCP server every value is text.
      if (String(payload.is_interrupt) === "true") return undefined;
      return {
        type: "action-failed",
        action: actionOf(payload),
        error: text(payload.error) ?? "",
        subagent: text(payload.agent_id),
      };
    case "SubagentStart":
      return { type: "subagent-start", subagent: text(payload.agent_id) ?? "" };
    case "Stop":
      return { type: "turn-end", lastReply: text(payload.last_assistant_message) };
    case "PreCompact":
      return { type: "before-compaction", trigger: text(payload.trigger) ?? "auto" };
    case "PostCompact":
      return { type: "after-compaction" };
    case "SessionEnd":
      return { type: "session-end" };
    default:
      return undefined;
  }
}

/** The folder that a session has moved to, such as a worktree. The client then moves the transcript to match. */
function movedTo(cwd: string, start: string, transcript: string): string | undefined {
  if (`${start}/`.startsWith(`${cwd}/`) || dirname(cwd) === cwd) return undefined;
  return projectSlug(cwd) === basename(dirname(transcript)) ? cwd : movedTo(dirname(cwd), start, transcript);
}

/** At Stop, context would force another turn. */
const canReply = ({ type }: HookEvent): boolean => !["turn-end", "after-compaction", "session-end"].includes(type);

export const hooks: HookProtocol = {
  replyLimit: 10_000,
  prepare: exposeCommand,
  shellStart: {
    fields: { hook_event_name: ["SessionStart"], source: ["startup", "clear"] },
    without: ["cursor_version"],
    sessionField: "session_id",
    folderVariable: "CLAUDE_PROJECT_DIR",
    copyVariable: "CLAUDE_PLUGIN_ROOT",
    appends: commandDefinition,
  },
  served: async (env) => (await import("./served.ts")).servedHooks(env),

  parse(json, env): HookEvent | undefined {
    const payload: Payload = JSON.parse(json);
    // Cursor runs these hooks too, for sessions that are not Claude Code's.
    if (payload.cursor_version !== undefined) return undefined;
    const moment = momentOf(payload);
    const sessionId = text(payload.session_id);
    if (!moment || !sessionId) return undefined;
    // `cwd` follows the agent's `cd`, perhaps out of the project. The variable stays where the session started.
    const start = env.CLAUDE_PROJECT_DIR || text(payload.cwd) || ".";
    const transcript = text(payload.transcript_path);
    const cwd = ("action" in moment && movedTo(text(payload.cwd) ?? start, start, transcript ?? "")) || start;
    const installedBy = env.CLAUDE_PLUGIN_ROOT ?? "settings";
    return { ...moment, sessionId, transcript, cwd, installedBy, standsIn: env.CPR_STANDBY ? true : undefined };
  },

  canReply,

  reply(event, additionalContext): string {
    const { type } = event;
    // PreCompact's output goes into the summary prompt as it is.
    if (type === "before-compaction") return additionalContext;
    if (!canReply(event)) return "";
    return JSON.stringify({ hookSpecificOutput: { hookEventName: HOOK_EVENTS[type].name, additionalContext } });
  },
};
