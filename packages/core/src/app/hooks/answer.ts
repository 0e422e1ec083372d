import { mkdirSync } from "node:fs";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import type { Project } from "../../base/places/project.ts";
import { type StartNotes, startNotes } from "../../features/brief/ready/start-notes.ts";
import type { SubagentNotes } from "../../features/brief/subagent.ts";
import { startAfresh } from "../../features/recall/allowance.ts";
import type { Recall } from "../../features/recall/recall.ts";
import type { Settings } from "../../model/settings.ts";
import type { HookEvent, HookProtocol } from "../../ports/agent/hooks.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { approval, project, settings } from "../../workspace/context.ts";
import { heavy } from "../../workspace/heavy.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type Background, background } from "../../workspace/state/background.ts";
import { marks, type SessionMarks } from "../../workspace/state/session-marks.ts";
import { notApproved } from "./off.ts";
import type { SessionStart } from "./session-start.ts";
export interface HookCall<Event extends HookEvent = HookEvent> {
  agent: string;
  protocol: HookProtocol;
  event: Event;
  /** As the client sent it. */
  payload: string;
}

const SUMMARY_GUIDANCE = [
  "In the summary, keep the tasks that are still open and the next step.",
  "Keep the user's instructions and corrections in their own words.",
  "Keep each approach that was tried and failed, with its error, so that it is not tried again.",
].join("\n");

/** Answers an agent's hooks. All but the start of a session leave capture to the worker. */
export class Hooks {
  constructor(
    private readonly project: Project,
    private readonly approval: Approval,
    private readonly settings: Settings,
    private readonly files: MemoryFiles,
    private readonly marks: SessionMarks,
    private readonly notes: StartNotes,
    private readonly background: Background,
    private readonly start: Lazy<SessionStart>,
    private readonly subagents: Lazy<SubagentNotes>,
    private readonly recall: Lazy<Recall>,
  ) {}

  /** What the model is to be told, if anything. In a folder that is not approved it changes nothing. */
  async answer(call: HookCall): Promise<string | undefined> {
    const { event } = call;
    // What the shell's start left undone comes first, so that the reminders know what it brought.
    const answers = [await this.afterShellStart(call), await this.answerOne(call)];
    for (const moment of event.alongside ?? [])
      answers.push(await this.answerOne({ ...call, event: { ...event, ...moment } }));
    return answers.filter(Boolean).join("\n\n") || undefined;
  }

  /** The shell prints a ready brief without catching up. The first prompt does that, or else the worker. A slow pull's news also comes with a prompt. */
  private async afterShellStart(call: HookCall): Promise<string | undefined> {
    const { type, sessionId } = call.event;
    if (!this.approval.approved) return undefined;
    const isOpen = this.notes.isOpen(sessionId);
    if (type === "prompt" && (isOpen || this.notes.awaitsPull(sessionId))) return (await this.start()).changes(call);
    if (!isOpen) return undefined;
    if (type === "turn-end" || type === "session-end") await this.background.handOver({ type: "catch-up" });
    return undefined;
  }

  /** Whether this copy of the hook answers a start that the shell may have answered for another. */
  private beatsShell({ protocol: { shellStart }, event }: HookCall): boolean {
    if (!shellStart || event.type !== "session-start" || event.source !== "new") return true;
    return this.notes.claim(event.sessionId, `${process.env[shellStart.copyVariable ?? ""] ?? ""} ${process.argv[1]}`);
  }

  private async answerOne(call: HookCall): Promise<string | undefined> {
    const { agent, protocol, event, payload } = call;
    const { sessionId, transcript, type } = event;
    if (!this.approval.approved) return type === "session-start" ? notApproved(this.project, this.approval) : undefined;
    this.files.create();
    mkdirSync(this.project.stateDir, { recursive: true });
    const isFirstCopy = (): boolean =>
      this.marks.answers(sessionId, payload, `${event.installedBy} ${process.argv[1]}`);
    const capture = (lastReply?: string): Promise<void> =>
      this.background.handOver({ type: "capture", agent, sessionId, transcript, lastReply });
    // What cannot be heard now must not count as heard.
    const audible = protocol.canReply?.(event) ?? true;
    const switches = this.settings.recall;
    if (type === "after-compaction" || (event.type === "session-start" && event.source === "compacted"))
      startAfresh(this.marks, sessionId);
    switch (event.type) {
      case "session-start":
        if ("occasion" in event && event.occasion && !this.marks.first(sessionId, `start ${event.occasion}`))
          return undefined;
        protocol.prepare?.(process.env);
        return audible && this.beatsShell(call) && isFirstCopy()
          ? (await this.start()).brief({ ...call, event })
          : undefined;
      case "before-compaction":
        if (!isFirstCopy()) return undefined;
        await capture();
        return SUMMARY_GUIDANCE;
      case "turn-end":
        // The reply is not in the transcript yet, and never will be if the client is killed now.
        await capture(
          event.lastReply && (await (await import("../../model/secrets/redact.ts")).redact(event.lastReply)),
        );
        return undefined;
      case "after-compaction":
      case "session-end":
        await capture();
        return undefined;
      case "subagent-start": {
        const text = audible && switches.subagents && (await (await this.subagents()).text(protocol));
        return text && this.marks.first(sessionId, `subagent ${event.subagent}`) ? text : undefined;
      }
      default: {
        const on = { prompt: switches.topics, "before-action": switches.warnings, "action-failed": switches.fixes };
        return audible && on[event.type] ? (await this.recall()).remind(event) : undefined;
      }
    }
  }
}

export const hooks: Provider<Hooks> = provide(Hooks, [
  project,
  approval,
  settings,
  files,
  marks,
  startNotes,
  background,
  heavy(async () => (await import("./session-start.ts")).sessionStart),
  lazy(async () => (await import("../../features/brief/subagent.ts")).subagentNotes),
  lazy(async () => (await import("../../features/recall/recall.ts")).recall),
]);
