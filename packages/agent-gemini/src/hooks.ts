import { resolve } from "node:path";
import type { Environment, HookEvent, HookProtocol } from "@cpr-memory/core";
import { type Fields, fields, type HookMoment, text } from "@cpr-memory/core/kit";
import { compactionThreshold, startDue } from "./context.ts";
import { recordsBackwards } from "./transcript/backwards.ts";
import { textsOf } from "./transcript/messages.ts";
import { ownWords } from "./transcript/prompts.ts";
import { shellResult } from "./transcript/shell.ts";

/** Any other sub-agent may be a remote service, which must not be sent this project's notes. */
const LOCAL_AGENTS = ["generalist", "codebase_investigator"];

/** What a reply needs to know of its payload. */
type GeminiEvent = HookEvent & { hookEventName: string; input: Fields };

function afterTool(payload: Fields): HookMoment[] {
  const input = fields(payload.tool_input);
  // The client takes no context before a tool, so a warning about an action comes with its result.
  if (payload.tool_name === "replace" || payload.tool_name === "write_file") {
    return [{ type: "before-action", action: { file: resolve(text(payload.cwd), text(input.file_path)) } }];
  }
  if (payload.tool_name !== "run_shell_command") return [];
  const action = { command: text(input.command) };
  const { failed, output = "" } = shellResult(textsOf(fields(payload.tool_response).llmContent).join("\n")) ?? {};
  const warning: HookMoment = { type: "before-action", action };
  return failed ? [warning, { type: "action-failed", action, error: output }] : [warning];
}

/**
 * The brief goes with a prompt or a tool's result. What SessionStart adds is lost on /clear and on a rewind, and with
 * `-p` it is put before the prompt, which breaks a command and makes a resume drop that prompt.
 */
function momentsOf(payload: Fields, env: Environment): HookMoment[] {
  const start = (tool?: string): HookMoment[] => {
    const records = recordsBackwards(text(payload.transcript_path));
    const due = startDue(records, compactionThreshold(text(payload.cwd), env), tool);
    return due ? [{ type: "session-start", ...due }] : [];
  };
  switch (payload.hook_event_name) {
    // For those who register this event themselves.
    case "SessionStart":
      if (payload.source === "resume") return [{ type: "session-start", source: "resumed" }];
      return payload.source === "clear" ? [] : [{ type: "session-start", source: "new", occasion: "start" }];
    case "BeforeAgent":
      return [...start(), { type: "prompt", text: ownWords(text(payload.prompt)) }];
    case "BeforeTool": {
      const isLocal =
        payload.tool_name === "invoke_agent" && LOCAL_AGENTS.includes(text(fields(payload.tool_input).agent_name));
      return isLocal
        ? [{ type: "subagent-start", subagent: JSON.stringify([payload.timestamp, payload.tool_input]) }]
        : [];
    }
    case "AfterTool":
      return [...start(text(payload.tool_name)), ...afterTool(payload)];
    case "AfterAgent":
      // The reply is in the transcript by now.
      return [{ type: "turn-end", lastReply: undefined }];
    case "SessionEnd":
      return [{ type: "session-end" }];
    default:
      return [];
  }
}

const canReply = ({ type }: HookEvent): boolean => type !== "turn-end" && type !== "session-end";

export const hooks: HookProtocol = {
  // The client sets no limit. This much was seen to arrive whole.
  replyLimit: 60_000,

  parse(json, env): GeminiEvent | undefined {
    const payload = fields(JSON.parse(json));
    const sessionId = text(payload.session_id);
    const [moment, ...alongside] = sessionId ? momentsOf(payload, env) : [];
    return (
      moment && {
        ...moment,
        alongside,
        sessionId,
        transcript: text(payload.transcript_path) || undefined,
        cwd: text(payload.cwd) || ".",
        installedBy: "settings",
        hookEventName: text(payload.hook_event_name),
        input: fields(payload.tool_input),
      }
    );
  },

  canReply,

  reply(event, additionalContext): string {
    const { type, hookEventName, input } = event as GeminiEvent;
    if (!canReply(event)) return "";
    // A sub-agent is told nothing but its task. The reply replaces all of the call's arguments.
    const output =
      type === "subagent-start"
        ? { tool_input: { ...input, prompt: `${text(input.prompt)}\n\n${additionalContext}` } }
        : { additionalContext };
    return JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } });
  },
};
