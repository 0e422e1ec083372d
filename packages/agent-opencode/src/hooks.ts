import { resolve } from "node:path";
import type { HookEvent, HookProtocol } from "@cpr-memory/core";
import type { HookMoment } from "@cpr-memory/core/kit";
import { databaseFile, locatorOf } from "./paths.ts";

/** What plugin/cpr.ts sends. The client has no command hooks, so the form is cpr's own. */
type Payload = Record<string, unknown>;

const text = (value: unknown): string | undefined => (typeof value === "string" && value ? value : undefined);

function momentOf(payload: Payload, cwd: string): HookMoment | undefined {
  const type = payload.event;
  const files = [payload.files].flat().flatMap((file) => text(file) ?? []);
  const action = files[0] ? { file: files.map((file) => resolve(cwd, file)) } : { command: text(payload.command) };
  switch (type) {
    // The client stores no brief, so a resumed session needs all of it again.
    case "session-start":
      return { type, source: payload.compacted ? "compacted" : "new" };
    case "prompt":
      return { type, text: text(payload.prompt) ?? "" };
    case "before-action":
      return { type, action };
    case "action-failed":
      return { type, action, error: text(payload.error) ?? "" };
    case "subagent-start":
      return { type, subagent: text(payload.subagent) ?? "" };
    case "turn-end":
      return { type, lastReply: undefined };
    case "before-compaction":
      return { type, trigger: "auto" };
    case "session-end":
      return { type };
    default:
      return undefined;
  }
}

const canReply = ({ type }: HookEvent): boolean => type !== "turn-end" && type !== "session-end";

export const hooks: HookProtocol = {
  replyLimit: 60_000,
  shellStart: { fields: { event: ["session-start"] }, without: ["compacted"], sessionField: "sessionId" },
  canReply,

  parse(json, env): HookEvent | undefined {
    const payload: Payload = JSON.parse(json) ?? {};
    const cwd = text(payload.cwd) ?? ".";
    const moment = momentOf(payload, cwd);
    const sessionId = text(payload.sessionId);
    if (!moment || !sessionId) return undefined;
    return { ...moment, sessionId, transcript: locatorOf(databaseFile(env), sessionId), cwd, installedBy: "plugin" };
  },

  reply: (event, reply) => (canReply(event) ? reply : ""),
};
