import { readFileSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Reading, SessionEvent } from "@cpr-memory/core";
import {
  branchHistory,
  counted,
  type Fields,
  fields,
  InStep,
  ifPresent,
  isInside,
  linesFrom,
  list,
  MAX_RECORD_BYTES,
  markAt,
  parseObject,
  readAt,
  realPath,
} from "@cpr-memory/core/kit";
import { Conversation, noProgress, type Progress } from "./conversation.ts";

/** How the client begins a message's record. */
const OPENING = '{"id":"';

interface FileCursor extends Progress {
  offset: number;
  /** A checksum of the bytes just before `offset`, which tells whether this is still the same file. */
  mark: number;
}

interface SessionCursor {
  main: FileCursor;
  /** By the name of the sub-agent's file. */
  sides: Record<string, FileCursor>;
}

const startOfFile = (): FileCursor => ({ ...noProgress(), offset: 0, mark: 0 });

function fits(path: string, saved: unknown): boolean {
  const { offset, mark, prompts, seen } = fields(saved);
  const whole = Number.isSafeInteger(offset) && Number(offset) > 0 && Array.isArray(prompts) && Array.isArray(seen);
  return whole && markAt(path, Number(offset)) === mark;
}

/** Older clients write a session as one object, anew at each change. It is read whole each time, so no line moves the cursor. */
function* linesOf(path: string, offset: number): ReturnType<typeof linesFrom> {
  if (offset > 0 || !/^\s*\{(?:\r?\n|[^\n]*"messages": ?\[)/.test(readAt(path, 0, 1024).toString())) {
    return yield* linesFrom(path, offset, OPENING);
  }
  const whole = statSync(path).size <= MAX_RECORD_BYTES ? parseObject(readFileSync(path, "utf8").trim()) : undefined;
  for (const record of [whole, ...list(whole?.messages)]) yield { record, start: 0, end: 0 };
}

/** Reads a session's own file and its sub-agents' together, in order of time. */
export class SessionReader implements Reading {
  readonly resumed: boolean;
  readonly events: Iterable<SessionEvent> = this.all();
  private readonly at: SessionCursor;
  private readonly skipped: string[] = [];
  private unknownRecords = 0;

  constructor(
    private readonly transcript: string,
    private readonly subagents: string[],
    /** The folder that the client was started in. Empty if nothing says. */
    private readonly root: string,
    saved: unknown,
  ) {
    this.resumed = fits(transcript, fields(saved).main);
    this.at = this.resumed ? (saved as SessionCursor) : { main: startOfFile(), sides: {} };
  }

  cursor(): SessionCursor {
    return this.at;
  }

  problems(): string[] {
    return this.skipped;
  }

  unknown(): number {
    return this.unknownRecords;
  }

  /** A plan is a file among the client's own, or in the project. A transcript from elsewhere may name any other. */
  private planIn(path: string): string {
    const folders = [dirname(dirname(this.transcript)), this.root].filter(Boolean);
    const isPlan = path.endsWith(".md") && folders.some((folder) => isInside(realPath(folder), realPath(path)));
    return (isPlan && ifPresent(() => readFileSync(path, "utf8"))) || "";
  }

  private *all(): Generator<SessionEvent> {
    const sides = new InStep();
    for (const path of this.subagents) {
      const saved = this.at.sides[basename(path)];
      if (saved?.offset === statSync(path, { throwIfNoEntry: false })?.size) continue;
      const cursor = saved && fits(path, saved) ? saved : startOfFile();
      this.at.sides[basename(path)] = cursor;
      sides.add(this.eventsOf(path, cursor, true));
    }
    for (const event of this.eventsOf(this.transcript, this.at.main, false)) {
      if (event.type !== "place") yield* sides.until(event.time);
      yield event;
    }
    yield* sides.until(Number.POSITIVE_INFINITY);
  }

  private *eventsOf(path: string, at: FileCursor, side: boolean): Generator<SessionEvent> {
    const { root } = this;
    const branchAt = root && !side ? branchHistory(root) : () => undefined;
    const conversation = new Conversation(at, { root, side, branchAt, planIn: (plan) => this.planIn(plan) });
    let damaged = 0;
    let held: Fields | undefined;
    for (const { record, start, end } of linesOf(path, at.offset)) {
      if (record && Object.keys(record).length === 0) continue;
      if (held) yield* conversation.read(held, record);
      // At the end of the file, the cursor stays before a record that is held.
      held = record && conversation.isUndecided(record) ? record : undefined;
      at.offset = held ? start : end;
      if (held) continue;
      if (record) yield* conversation.read(record);
      else damaged++;
    }
    at.mark = markAt(path, at.offset);
    const reason = `not JSON, or over ${MAX_RECORD_BYTES / 2 ** 20} MB`;
    if (damaged > 0) this.skipped.push(`${path}: skipped ${counted(damaged, "damaged record")} (${reason})`);
    this.unknownRecords += conversation.unknown;
  }
}
