import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { counted } from "../../base/wording.ts";
import { type StartNotes, startNotes } from "../../features/brief/ready/start-notes.ts";
import { type Capture, capture } from "../../features/capture/capture.ts";
import type { Settings } from "../../model/settings.ts";
import { settings } from "../../workspace/context.ts";
import { type DisabledSessions, disabledSessions } from "../../workspace/state/disabled.ts";
import { type FailureLog, failures } from "../../workspace/state/failure-log.ts";
import { type PullState, type SessionPull, sessionPull } from "../sync-pull.ts";
import type { HookCall } from "./answer.ts";

/** How long a start waits for capture, its own or a worker's. The worker finishes what is left. */
const CAPTURE_MS = 2500;
/** The sessions most likely to be in this brief. */
const CAUGHT_UP_NOW = 3;
const PULL_MS = 1500;
const UNSAVED = "This session once ran with CPR_DISABLED, so none of it is saved. A new session will be.";
const PULL_NOTICES: Partial<Record<PullState, string>> = {
  "under way": "A sync is under way, so this may be behind other machines. What it brings follows with a later prompt.",
  behind: "Sync did not complete, so this may be behind what other machines have. Run `cpr sync`.",
};

/** `missed` is undefined if capture failed or ran out of time. */
function captureNotice(missed: number | undefined): string | undefined {
  const mend = "Run `cpr capture`, then `cpr resume`.";
  if (missed === undefined)
    return `Saving the latest work failed or ran out of time, so it may be missing here. ${mend}`;
  const left = missed - CAUGHT_UP_NOW;
  return left > 0 ? `This leaves out ${counted(left, "earlier session")} still being saved. ${mend}` : undefined;
}

export interface CaughtUp {
  /** What the brief has to admit. */
  notices: string[];
  /** Whether some session had, or may have, something new to capture. */
  missed: boolean;
}

/** Catches up on capture and sync before a brief, as far as time allows. */
export class CatchUp {
  constructor(
    private readonly settings: Settings,
    private readonly capture: Capture,
    private readonly pull: SessionPull,
    private readonly failures: FailureLog,
    private readonly disabled: DisabledSessions,
    private readonly notes: StartNotes,
  ) {}

  async before(call: HookCall): Promise<CaughtUp> {
    const { event, protocol } = call;
    // An agent with a short deadline gets a brief that may be behind, rather than none.
    const patience = (protocol.deadlines?.[event.type] ?? Number.POSITIVE_INFINITY) / 3;
    const pulling = this.settings.sync.auto
      ? this.pull.within(Math.min(PULL_MS, patience)).catch((): PullState => "behind")
      : "current";
    const late = new Promise<undefined>((resolve) =>
      setTimeout(resolve, Math.min(CAPTURE_MS, patience), undefined).unref(),
    );
    const missed = await Promise.race([this.captureFirst(call), late]).catch((error) => {
      this.failures.add("capture", messageOf(error));
      return undefined;
    });
    const pulled = await pulling;
    if (pulled === "under way") this.notes.awaitPull(event.sessionId);
    const notices = [
      captureNotice(missed),
      this.disabled.has(event.sessionId) ? UNSAVED : undefined,
      PULL_NOTICES[pulled],
    ];
    return { notices: notices.filter((notice) => notice !== undefined), missed: missed !== 0 };
  }

  /** Captures what the brief is about to need. Resolves to how many sessions had something new. */
  private async captureFirst({ agent, event }: HookCall): Promise<number> {
    const { type, sessionId, transcript } = event;
    const compacted = type === "session-start" && event.source === "compacted";
    const pending = compacted ? [{ agent, sessionId, transcript }] : await this.capture.pending();
    // By its first prompt a session has a transcript of its own, which is no news to it.
    const missed = pending.filter((each) => type === "session-start" || each.sessionId !== sessionId);
    for (const session of missed.slice(0, CAUGHT_UP_NOW)) {
      const result = await this.capture.session({ ...session, waitMs: CAPTURE_MS });
      for (const problem of result?.problems ?? []) this.failures.add("capture", problem);
    }
    return missed.length;
  }
}

export const catchUp: Provider<CatchUp> = provide(CatchUp, [
  settings,
  capture,
  sessionPull,
  failures,
  disabledSessions,
  startNotes,
]);
