import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { realPath } from "../../base/files/paths.ts";
import { type Given, type StartNotes, startNotes } from "../../features/brief/ready/start-notes.ts";
import { type ReadyBrief, type ReadyBriefs, readyBriefs } from "../../features/brief/ready/store.ts";
import type { HookEvent } from "../../index.ts";
import type { Settings } from "../../model/settings.ts";
import { settings } from "../../workspace/context.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Background, background } from "../../workspace/state/background.ts";
import { marks, type SessionMarks } from "../../workspace/state/session-marks.ts";
import type { HookCall } from "./answer.ts";
import { type CatchUp, catchUp } from "./catch-up.ts";
import type { Teller, Telling } from "./teller.ts";

type Start = HookCall<Extract<HookEvent, { type: "session-start" }>>;

/** Of a reply to a prompt, this much is left for the reminders. */
const REMINDERS = 2500;

/** Gives a session its brief, or what has changed since it was given one. */
export class SessionStart {
  constructor(
    private readonly settings: Settings,
    private readonly catchUp: CatchUp,
    private readonly ready: ReadyBriefs,
    private readonly notes: StartNotes,
    private readonly catalog: SessionCatalog,
    private readonly marks: SessionMarks,
    private readonly background: Background,
    private readonly teller: Lazy<Teller>,
  ) {}

  async brief(call: Start): Promise<string | undefined> {
    const { event, protocol } = call;
    const { sessionId, source, cwd } = event;
    this.adopt(sessionId);
    const { notices, missed } = await this.catchUp.before(call);
    const reader = source === "forked" ? this.parentOf(event.idleSeconds) : sessionId;
    // After a resume or a fork the old brief is still in the context, and a second one would pile up on it.
    const earlier = reader && (source === "resumed" || source === "forked") ? this.givenTo(reader) : undefined;
    const options = { reader, compacted: source === "compacted", notices, cwd, room: protocol };
    const ready = source === "new" ? this.readyFor(call, notices) : undefined;
    const telling = ready ?? (await (await this.teller()).tell(options, earlier));
    // The worker also sends what was edited by hand since the last session.
    return this.deliver(sessionId, telling, missed, this.settings.sync.auto);
  }

  /** For a prompt: what catching up adds to the ready brief, or what a slow pull has since brought. */
  async changes(call: HookCall): Promise<string | undefined> {
    const { sessionId, cwd } = call.event;
    const isFirst = this.adopt(sessionId);
    if (!isFirst && !this.notes.awaitsPull(sessionId)) return undefined;
    if (!isFirst) this.notes.lookedForPull(sessionId);
    const { notices, missed } = isFirst ? await this.catchUp.before(call) : { notices: [], missed: false };
    // Read only now: a purge that the pull brought has deleted the marks, and their text must not come back.
    const given = this.givenTo(sessionId) ?? { told: [], shown: [] };
    const ready = this.readyFor(call, notices);
    if (ready && JSON.stringify(ready.told) === JSON.stringify(given.told))
      return this.deliver(sessionId, undefined, missed, false);
    const { replyLimit, replyUnit } = call.protocol;
    const options = { reader: sessionId, notices, cwd, room: call.protocol };
    const telling = await (await this.teller()).tell(options, given, { replyLimit: replyLimit - REMINDERS, replyUnit });
    return this.deliver(sessionId, telling, missed, isFirst && this.settings.sync.auto);
  }

  /** Also has the worker leave the next one ready here. */
  private readyFor({ agent, event }: HookCall, notices: string[]): ReadyBrief | undefined {
    const place = { agent, folder: realPath(event.cwd) };
    this.ready.startedAt(place);
    const ready = notices.length === 0 ? this.ready.current(place) : undefined;
    return ready?.notFor.includes(event.sessionId) ? undefined : ready;
  }

  private async deliver(
    sessionId: string,
    telling: Telling | undefined,
    missed: boolean,
    sync: boolean,
  ): Promise<string | undefined> {
    if (telling) this.remember(sessionId, telling);
    if (missed || sync) await this.background.handOver({ type: missed ? "catch-up" : "started" });
    return telling?.text || undefined;
  }

  /** Takes what the shell printed for this session, if it did, into the session's marks. */
  private adopt(sessionId: string): boolean {
    const given = this.notes.take(sessionId);
    if (given) this.remember(sessionId, given);
    return given !== undefined;
  }

  private remember(sessionId: string, { told, shown }: Given): void {
    this.marks.write(sessionId, "brief", told);
    this.marks.write(sessionId, "shown", shown);
  }

  private givenTo(sessionId: string): Given | undefined {
    const [told, shown] = ["brief", "shown"].map((name) => this.marks.read(sessionId, name));
    const isWhole = Array.isArray(told) && told.every(Array.isArray);
    return isWhole ? { told: told as Given["told"], shown: Array.isArray(shown) ? shown : [] } : undefined;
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
  settings,
  catchUp,
  readyBriefs,
  startNotes,
  sessionCatalog,
  marks,
  background,
  lazy(async () => (await import("./teller.ts")).teller),
]);
