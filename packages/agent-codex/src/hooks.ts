import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Action, HookEvent, HookProtocol } from "@cpr-memory/core";
import { type Fields, fields, type HookMoment, readAt, text } from "@cpr-memory/core/kit";
import { patchedFiles } from "./patch.ts";
import { typedText } from "./transcript/prompts.ts";

/** In seconds. The client's own limit would let a stuck disk hold a session up for ten minutes. */
const TIMEOUT = 30;
/** The most that the client allows a hook at the end of a session. */
const END_TIMEOUT = 3;

/**
 * The client's name for each moment, and the tools for which cpr wants it. A change to one of these takes the user's
 * approval away from that hook. Before a compaction there is nothing to do: no reply is heard, and no record is lost.
 */
export const HOOK_EVENTS: Partial<Record<HookMoment["type"], { name: string; matcher?: string; timeout: number }>> = {
  "session-start": { name: "SessionStart", timeout: TIMEOUT },
  prompt: { name: "UserPromptSubmit", timeout: TIMEOUT },
  "before-action": { name: "PreToolUse", matcher: "Bash|apply_patch", timeout: TIMEOUT },
  "action-failed": { name: "PostToolUse", matcher: "Bash", timeout: TIMEOUT },
  "subagent-start": { name: "SubagentStart", timeout: TIMEOUT },
  "turn-end": { name: "Stop", timeout: TIMEOUT },
  "after-compaction": { name: "PostCompact", timeout: TIMEOUT },
  "session-end": { name: "SessionEnd", timeout: END_TIMEOUT },
};

/** Set by the command of the user's own hooks. The client runs those and the project's alike, and only one may answer. */
export const SCOPE_VARIABLE = "CODEX_HOOK_SCOPE";

/** More than the record of a command with the longest output that the client keeps. */
const TAIL_BYTES = [64 * 1024, 4 * 2 ** 20];

/** The payload has no exit code, but the command's record is in the transcript by now. */
function succeeded({ transcript_path, tool_use_id }: Fields): boolean {
  const path = text(transcript_path);
  const size = (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;
  for (const most of size > 0 ? TAIL_BYTES : []) {
    const tail = readAt(path, Math.max(0, size - most), Math.min(size, most));
    const start = tail.lastIndexOf(`"type":"CommandExecution","id":${JSON.stringify(tool_use_id)}`);
    if (start >= 0) return /"status":"(\w+)"/.exec(tail.toString("latin1", start))?.[1] === "completed";
  }
  return false;
}

function actionOf({ tool_name, tool_input, cwd }: Fields): Action {
  const command = text(fields(tool_input).command);
  if (tool_name === "Bash") return { command };
  return { file: patchedFiles(command).map(({ path }) => resolve(text(cwd), path)) };
}

function startOf({ source, transcript_path }: Fields): HookMoment {
  const type = "session-start";
  if (source === "compact") return { type, source: "compacted" };
  // A rewind counts as a resume, in a file with two ids. It may have taken back the turn that held the brief.
  const rewound = /_[\da-f-]{36}\.jsonl$/.test(text(transcript_path));
  return { type, source: source === "resume" && !rewound ? "resumed" : "new" };
}

function momentOf(payload: Fields): HookMoment | undefined {
  const subagent = text(payload.agent_id);
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startOf(payload);
    case "UserPromptSubmit":
      return { type: "prompt", text: subagent ? "" : typedText(text(payload.prompt)) };
    case "PreToolUse":
      return { type: "before-action", action: actionOf(payload) };
    case "PostToolUse":
      // Without a record, the output alone decides: it has to match an error that was seen before.
      if (payload.tool_name !== "Bash" || succeeded(payload)) return undefined;
      return { type: "action-failed", action: actionOf(payload), error: text(payload.tool_response) };
    case "SubagentStart":
      return { type: "subagent-start", subagent };
    case "Stop":
      // The reply is in the transcript already, where one that only repeats the brief can be told apart.
      return { type: "turn-end", lastReply: undefined };
    case "PostCompact":
      return { type: "after-compaction" };
    case "SessionEnd":
      return { type: "session-end" };
    default:
      return undefined;
  }
}

const canReply = ({ type }: HookEvent): boolean =>
  ["session-start", "prompt", "before-action", "action-failed", "subagent-start"].includes(type);

export const hooks: HookProtocol = {
  replyLimit: 10_000,
  replyUnit: "bytes",
  deadlines: { "session-end": END_TIMEOUT * 1000 },
  shellStart: {
    fields: { hook_event_name: ["SessionStart"], source: ["startup", "clear"] },
    sessionField: "session_id",
    copyVariable: SCOPE_VARIABLE,
  },
  canReply,

  parse(json, env): HookEvent | undefined {
    const payload = fields(JSON.parse(json));
    const sessionId = text(payload.session_id);
    const moment = sessionId ? momentOf(payload) : undefined;
    // A sub-agent's payload has the session's id, but its own transcript.
    const transcript = (!payload.agent_id && text(payload.transcript_path)) || undefined;
    const installedBy = env[SCOPE_VARIABLE] ?? "project";
    return moment && { ...moment, sessionId, transcript, cwd: text(payload.cwd) || ".", installedBy };
  },

  reply(event, additionalContext): string {
    const hookEventName = HOOK_EVENTS[event.type]?.name;
    return canReply(event) ? JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }) : "";
  },
};
