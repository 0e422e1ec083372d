import type { Happening, Reading, SessionEvent } from "@cpr-memory/core";
import { branchHistory, CprError, checksum, counted, type Fields, fields, text } from "@cpr-memory/core/kit";
import { type Message, type Position, type Session, SILENT_PART, type Store } from "../stores/store.ts";
import { approvedPlan, commandOf, mayBeFromRun, typedText } from "./prompts.ts";
import { type Step, startOfThread, stepsOf, subagentOf, type ThreadCursor } from "./thread.ts";
import { outcomeOf, reportIn } from "./tools.ts";

/** How many prompts back an undo is recognised. */
const REMEMBERED = 200;
const EVER = Number.POSITIVE_INFINITY;
const SILENT_PARTS = /^(?:reasoning|step-start|step-finish|snapshot|patch|file|agent|retry)$/;
const UNTITLED = /^(?:$|(?:New|Child) session - \d{4}-)/;
const USER_SHELL = "The following tool was executed by the user";

/** It holds ids and numbers, never text. */
interface SessionCursor {
  /** The session, and when it had last changed. An older copy of it does not fit. */
  session: [id: string, updated: number];
  main: ThreadCursor;
  /** By the id of the sub-agent's session. */
  sides: Record<string, ThreadCursor>;
  turn: number;
  /** The latest prompts that were not taken back. */
  prompts: [turn: number, time: number, id: string][];
  /** The message from which an undo was reported, while `/redo` can still bring it back. */
  undone?: Position;
  /** A checksum of the title. */
  title?: number;
  /** What the user's last message was, where that changes how the reply is read. */
  asked?: "brief" | "shell";
  /** A checksum of the last prompt. After a request that was too large, the client compacts and sends it again. */
  said?: number;
  resending?: boolean;
}

/** Reads a session, with each sub-agent's work at the place where it was asked for. */
export class SessionReader implements Reading {
  readonly resumed: boolean;
  readonly events: Iterable<SessionEvent> = this.all();
  private readonly session: Session;
  private readonly at: SessionCursor;
  private readonly skipped = { damaged: 0, unknown: 0 };
  private readonly reading = new Set<string>();

  constructor(
    private readonly store: Store,
    sessionId: string,
    private readonly locator: string,
    saved: unknown,
  ) {
    const session = store.session(sessionId);
    if (!session) throw new CprError(`${locator} is gone: the session was deleted.`);
    this.session = session;
    this.resumed = this.fits(fields(saved));
    const start = { main: startOfThread(), sides: {}, turn: 0, prompts: [] };
    this.at = { ...(this.resumed ? (saved as SessionCursor) : start), session: [session.id, session.updated] };
  }

  cursor(): SessionCursor {
    return this.at;
  }

  problems(): string[] {
    const { damaged } = this.skipped;
    return damaged > 0 ? [`${this.locator}: skipped ${counted(damaged, "damaged record")}`] : [];
  }

  unknown(): number {
    return this.skipped.unknown;
  }

  private fits({ session, main, sides, prompts }: Fields): boolean {
    const { id, updated } = this.session;
    const whole = Array.isArray(session) && Array.isArray(fields(main).message) && sides && Array.isArray(prompts);
    return Boolean(whole && session[0] === id && session[1] <= updated);
  }

  /** Undefined if the message is gone. */
  private positionOf(messageId = ""): Position | undefined {
    const time = messageId ? this.store.timeOf(this.session.id, messageId) : undefined;
    return time === undefined ? undefined : [time, messageId];
  }

  private *all(): Generator<SessionEvent> {
    const { at, session, store } = this;
    const branchAt = branchHistory(session.directory);
    if (!UNTITLED.test(session.title) && at.title !== checksum(session.title)) {
      at.title = checksum(session.title);
      yield { type: "title", text: session.title, time: 0 };
    }
    const kept = at.prompts.findLastIndex(([, , id]) => this.positionOf(id));
    yield* this.rewind(kept + 1);
    const undone = this.positionOf(session.undoneFrom);
    // What `/redo` brought back is read again, as new turns.
    const redone = this.positionOf(at.undone?.[1]);
    if (redone && (!undone || undone[0] > redone[0])) at.main = { message: redone, parts: 0 };

    let parent: string | undefined;
    let placed: string | undefined;
    this.reading.add(session.id);
    for (const step of stepsOf(store, session.id, at.main, EVER)) {
      // A fork's copies keep the times of their originals.
      const origin = step.message.time < session.created ? store.origin?.(step.message.time) : undefined;
      if (origin) parent = origin;
      if (origin || step.part === SILENT_PART) continue;
      const { time } = step;
      const branch = branchAt(time) ?? "";
      if (branch !== placed) yield { type: "place", cwd: session.directory, branch: branch || undefined, time };
      placed = branch;
      yield* this.eventsOf(step, false);
    }
    // One that works in the background goes on after its call has ended.
    for (const id of Object.keys(at.sides)) yield* this.side(id, EVER);

    if (undone) yield* this.rewind(at.prompts.findIndex(([, time]) => time >= undone[0]));
    at.undone = undone;
    if (parent) yield { type: "fork", parent, time: session.created };
  }

  private *rewind(index: number): Generator<SessionEvent> {
    const [first] = index < 0 ? [] : this.at.prompts.splice(index);
    if (first) yield { type: "rewind", turn: first[0], time: this.session.updated };
  }

  private *side(id: string, until: number): Generator<SessionEvent> {
    if (!/^ses_[\w-]+$/.test(id) || this.reading.has(id)) return;
    this.reading.add(id);
    const cursor = this.at.sides[id] ?? startOfThread();
    this.at.sides[id] = cursor;
    for (const step of stepsOf(this.store, id, cursor, until)) yield* this.eventsOf(step, true);
    this.reading.delete(id);
  }

  private *eventsOf({ message, part, time, ended }: Step, side: boolean): Generator<SessionEvent> {
    if (!part) this.skipped.damaged++;
    else if (subagentOf(part)) yield* this.side(subagentOf(part), ended ? time : EVER);
    if (!part || !ended) return;
    for (const happening of this.read(message, part, side)) yield { time, ...happening };
  }

  private read(message: Message, part: Fields, side: boolean): Happening[] {
    const info = fields(message.data);
    switch (info.role === "user" || info.role === "assistant" ? part.type : undefined) {
      case "tool": {
        const cwd = text(fields(info.path).cwd) || this.session.directory;
        const outcome = outcomeOf(part, { cwd, byUser: !side && this.at.asked === "shell" });
        return outcome.filter(({ type }) => !side || (type !== "task-list" && type !== "report"));
      }
      case "text":
        if (side) return [];
        return info.role === "user" ? this.user(message, part) : this.assistant(info, part);
      case "subtask":
        return side ? [] : this.prompt(message, commandOf(part) || (part.command ? `/${text(part.command)}` : ""));
      case "compaction":
        if (side) return [];
        this.at.resending = part.overflow === true || undefined;
        return [{ type: "compaction", id: message.id, trigger: part.auto ? "auto" : "manual" }];
      default:
        if (!SILENT_PARTS.test(text(part.type))) this.skipped.unknown++;
        return [];
    }
  }

  private assistant(info: Fields, part: Fields): Happening[] {
    const said = part.synthetic || part.ignored ? "" : text(part.text);
    if (info.summary === true) return said ? [{ type: "summary", text: said }] : [];
    // The answer to /cpr:resume only repeats the brief.
    return said && this.at.asked !== "brief" ? [{ type: "reply", text: said }] : [];
  }

  private user(message: Message, part: Fields): Happening[] {
    const { at } = this;
    const said = text(part.text);
    if (!part.synthetic) {
      at.asked = /^\/cpr:resume\b/.test(commandOf(part)) ? "brief" : undefined;
      return this.prompt(message, typedText(part), mayBeFromRun(said));
    }
    if (said === USER_SHELL) at.asked = "shell";
    if (said.startsWith("<task id=")) return reportIn(said);
    const plan = approvedPlan(said, this.session.directory);
    return plan ? [{ type: "plan", text: plan }] : [];
  }

  private prompt({ id, time }: Message, typed: string, mayBeScripted = false): Happening[] {
    const { at } = this;
    const resent = at.resending && at.said === checksum(typed);
    at.resending = undefined;
    if (!typed || resent) return [];
    at.said = checksum(typed);
    const begins = at.prompts.at(-1)?.[2] !== id;
    if (begins && at.prompts.push([++at.turn, time, id]) > REMEMBERED) at.prompts.shift();
    // The session keeps its rules when a person takes it up.
    const scripted = this.session.unattended && (at.turn === 1 || mayBeScripted);
    return [{ type: "prompt", turn: at.turn, text: typed, ...(scripted && { scripted }) }];
  }
}
