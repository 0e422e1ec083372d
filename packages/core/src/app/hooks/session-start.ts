import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/places/home.ts";
import { counted } from "../../base/wording.ts";
import { changedParts, idsShown, type Told, toldAfter, toldBy } from "../../features/brief/changes.ts";
import { type Capture, capture } from "../../features/capture/capture.ts";
import type { HookEvent } from "../../index.ts";
import type { Configuration } from "../../model/settings.ts";
import { unknownNotice } from "../../workspace/config/unknown.ts";
import { configuration, home } from "../../workspace/context.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Background, background } from "../../workspace/state/background.ts";
import { type DisabledSessions, disabledSessions } from "../../workspace/state/disabled.ts";
import { type FailureLog, failures } from "../../workspace/state/failure-log.ts";
import { marks, type SessionMarks } from "../../workspace/state/session-marks.ts";
import { type BriefOptions, type FullBrief, fullBrief, TITLE } from "../brief.ts";
import { type SessionPull, sessionPull } from "../sync-pull.ts";
import type { HookCall } from "./answer.ts";

type Start = HookCall<Extract<HookEvent, { type: "session-start" }>>;

const CHANGES_TITLE = "# cpr memory: what changed since the brief above";
/** How long a start waits for capture, its own or a worker's. The worker finishes what is left. */
const CAPTURE_MS = 2500;
/** The sessions most likely to be in this brief. */
const CAUGHT_UP_NOW = 3;
const PULL_MS = 1500;
const UNSAVED = "This session once ran with CPR_DISABLED, so none of it is saved. A new session will be.";
const BEHIND = "Sync did not finish in time or failed, so this may be behind what other machines have. Run `cpr sync`.";

/** `missed` is undefined if capture failed or ran out of time. */
function captureNotice(missed: number | undefined): string | undefined {
  const mend = "Run `cpr capture`, then `cpr resume`.";
  if (missed === undefined)
    return `Saving the latest work failed or ran out of time, so it may be missing here. ${mend}`;
  const left = missed - CAUGHT_UP_NOW;
  return left > 0 ? `This leaves out ${counted(left, "earlier session")} still being saved. ${mend}` : undefined;
}

/** Catches up on capture and sync as far as time allows, and gives the session its brief. */
export class SessionStart {
  constructor(
    private readonly configuration: Configuration,
    private readonly home: Home,
    private readonly capture: Capture,
    private readonly pull: SessionPull,
    private readonly full: FullBrief,
    private readonly catalog: SessionCatalog,
    private readonly marks: SessionMarks,
    private readonly failures: FailureLog,
    private readonly disabled: DisabledSessions,
    private readonly background: Background,
  ) {}

  async brief(call: Start): Promise<string | undefined> {
    const { event, protocol } = call;
    const { full, marks } = this;
    const { auto } = this.configuration.settings.sync;
    // An agent with a short deadline gets a brief that may be behind, rather than none.
    const patience = (protocol.deadlines?.[event.type] ?? Number.POSITIVE_INFINITY) / 3;
    const pulling = auto && this.pull.within(Math.min(PULL_MS, patience)).catch(() => true);
    const late = new Promise<undefined>((resolve) => setTimeout(resolve, Math.min(CAPTURE_MS, patience), undefined));
    const missed = await Promise.race([this.captureFirst(call), late]).catch((error) => {
      this.failures.add("capture", messageOf(error));
      return undefined;
    });

    const reader = event.source === "forked" ? this.parentOf(event.idleSeconds) : event.sessionId;
    const notices = [
      unknownNotice(this.configuration.unknown, this.home),
      captureNotice(missed),
      this.disabled.has(event.sessionId) ? UNSAVED : undefined,
      (await pulling) ? BEHIND : undefined,
    ].filter((notice) => notice !== undefined);
    const compacted = event.source === "compacted";
    const options: BriefOptions = { reader, compacted, notices, cwd: event.cwd, room: protocol, delivered: true };
    const parts = await full.parts(options);
    const brief = await full.render(TITLE, parts, options);

    // After a resume or a fork the old brief is still in the context, and a second one would pile up on it.
    const continued = reader && (event.source === "resumed" || event.source === "forked");
    const saved = continued ? marks.read<Told>(reader, "brief") : undefined;
    const told = Array.isArray(saved) && saved.every(Array.isArray) ? saved : undefined;
    const sent = told ? await full.render(CHANGES_TITLE, changedParts(parts, brief, told, reader), options) : brief;
    marks.write(event.sessionId, "brief", told ? toldAfter(parts, brief, told) : toldBy(brief));
    const known = continued ? marks.read<string[]>(reader, "shown") : undefined;
    marks.write(event.sessionId, "shown", [...new Set([...(Array.isArray(known) ? known : []), ...idsShown(brief)])]);

    // The worker also sends what was edited by hand since the last session.
    if (missed !== 0 || auto) await this.background.handOver({ type: missed !== 0 ? "catch-up" : "changed" });
    return sent.shown.length > 0 ? sent.text : undefined;
  }

  /** Captures what the brief is about to need. Resolves to how many sessions had something new. */
  private async captureFirst({ agent, event }: Start): Promise<number> {
    const { sessionId, transcript } = event;
    const missed = event.source === "compacted" ? [{ agent, sessionId, transcript }] : await this.capture.pending();
    for (const session of missed.slice(0, CAUGHT_UP_NOW)) {
      const result = await this.capture.session({ ...session, waitMs: CAPTURE_MS });
      for (const problem of result?.problems ?? []) this.failures.add("capture", problem);
    }
    return missed.length;
  }

  /** A fork does not name the session that it copies, but says how long ago that last spoke. */
  private parentOf(idleSeconds: number | undefined): string | undefined {
    if (idleSeconds === undefined) return undefined;
    const distance = (lastActivity: number): number => Math.abs(Date.now() - idleSeconds * 1000 - lastActivity);
    const near = this.catalog.recent({ limit: 50 }).filter(({ lastActivity }) => distance(lastActivity) < 10_000);
    return near.sort((a, b) => distance(a.lastActivity) - distance(b.lastActivity))[0]?.sessionId;
  }
}

export const sessionStart: Provider<SessionStart> = provide(SessionStart, [
  configuration,
  home,
  capture,
  sessionPull,
  fullBrief,
  sessionCatalog,
  marks,
  failures,
  disabledSessions,
  background,
]);
