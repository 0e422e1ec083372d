import type { HookEvent } from "../../index.ts";
import { settings } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/open.ts";
import { handOver } from "../worker/wake.ts";

export interface HookCall<Event extends HookEvent = HookEvent> {
  workspace: Workspace;
  agent: string;
  event: Event;
  /** The most UTF-16 code units that the answer may have. */
  limit: number;
}

const SUMMARY_GUIDANCE = [
  "In the summary, keep the tasks that are still open and the next step.",
  "Keep the user's instructions and corrections in their own words.",
  "Keep each approach that was tried and failed, with its error, so that it is not tried again.",
].join("\n");

/** What the model is to be told, if anything. All but the start of a session leave capture to the worker. */
export async function answer(call: HookCall): Promise<string | undefined> {
  const { workspace, agent, event } = call;
  const { sessionId, transcript } = event;
  const capture = (lastReply?: string): Promise<void> =>
    handOver(workspace, { type: "capture", agent, sessionId, transcript, lastReply });
  const switches = workspace.get(settings).recall;
  switch (event.type) {
    case "session-start":
      return (await import("./session-start.ts")).startSession({ ...call, event });
    case "before-compaction":
      await capture();
      return SUMMARY_GUIDANCE;
    case "turn-end":
      // The reply is not in the transcript yet, and never will be if the client is killed now.
      await capture(event.lastReply && (await (await import("../../model/secrets/redact.ts")).redact(event.lastReply)));
      return undefined;
    case "after-compaction":
    case "session-end":
      await capture();
      return undefined;
    case "subagent-start":
      return switches.subagents ? (await import("./subagent.ts")).startSubagent({ ...call, event }) : undefined;
    default: {
      const on = { prompt: switches.topics, "before-action": switches.warnings, "action-failed": switches.fixes };
      return on[event.type] ? (await import("./recall.ts")).recall(workspace, event) : undefined;
    }
  }
}
