import type { Reading, SessionEvent } from "@cpr-memory/core";
import { counted, fields, InStep, isExpected, MAX_RECORD_BYTES, markAt, messageOf } from "@cpr-memory/core/kit";
import { headOf } from "./head.ts";
import { filesOf, homeOf, rolloutAt, type ThreadFile, type Threads } from "./rollouts.ts";
import { startOfThread, type ThreadCursor, ThreadReader } from "./thread-reader.ts";
import { titleOf } from "./titles.ts";

interface SessionCursor {
  main: ThreadCursor;
  /** By the sub-agent's id. Null for one that was named, but has not been read. */
  sides: Record<string, ThreadCursor | null>;
}

function fits(files: readonly ThreadFile[], saved: unknown): saved is ThreadCursor {
  const { file, offset, mark, calls, prompts } = fields(saved);
  const path = files.find(({ id }) => id === file)?.path;
  const whole = Number.isSafeInteger(offset) && Number(offset) >= 0 && Array.isArray(calls) && Array.isArray(prompts);
  return whole && path !== undefined && markAt(path, Number(offset)) === mark;
}

/** Reads a session's own files and its sub-agents' together, in order of time. */
export class SessionReader implements Reading {
  readonly resumed: boolean;
  readonly events: Iterable<SessionEvent> = this.all();
  private readonly files: readonly ThreadFile[];
  private readonly at: SessionCursor;
  private readonly readers = new Map<string, ThreadReader>();
  private readonly failures: string[] = [];
  private readonly sides = new InStep();

  constructor(
    private readonly transcript: string,
    private readonly threads: Threads,
    saved: unknown,
  ) {
    this.files = filesOf(transcript, threads);
    const { main, sides } = fields(saved);
    this.resumed = fits(this.files, main);
    this.at = (
      this.resumed ? { main, sides: fields(sides) } : { main: startOfThread(this.files), sides: {} }
    ) as SessionCursor;
  }

  cursor(): SessionCursor {
    return this.at;
  }

  problems(): string[] {
    const reason = `not JSON, or over ${MAX_RECORD_BYTES / 2 ** 20} MB`;
    const damaged = [...this.readers.values()].flatMap((reader) => [...reader.damaged]);
    return [
      ...damaged.map(([path, count]) => `${path}: skipped ${counted(count, "damaged record")} (${reason})`),
      ...this.failures,
    ];
  }

  unknown(): number {
    return [...this.readers.values()].reduce((sum, reader) => sum + reader.unknown, 0);
  }

  private *all(): Generator<SessionEvent> {
    const own = rolloutAt(this.transcript)?.thread ?? "";
    const main = new ThreadReader(this.files, this.at.main, (thread) => this.addSide(thread));
    this.readers.set(own, main);
    for (const thread of Object.keys(this.at.sides)) this.addSide(thread);
    for (const event of main.events()) {
      yield* this.sides.until(event.time);
      yield event;
    }
    yield* this.sides.until(Number.POSITIVE_INFINITY);
    const home = homeOf(this.transcript);
    const title = home && titleOf(home, own);
    if (title) yield { type: "title", text: title, time: this.at.main.time };
  }

  private addSide(thread: string): void {
    if (this.readers.has(thread) || !/^[\da-f-]{36}$/.test(thread)) return;
    // The client may not have written its file yet.
    this.at.sides[thread] ??= null;
    const files = this.threads.get(thread) ?? [];
    try {
      const saved = this.at.sides[thread];
      const head = !saved && files[0] && headOf(files[0].path);
      // A thread may also send a message to another session, which is captured by itself.
      if (files.length === 0 || (!saved && (!head || head === "foreign" || !head.side))) return;
      const cursor = fits(files, saved) ? saved : startOfThread(files);
      const reader = new ThreadReader(files, cursor, (next) => this.addSide(next));
      this.readers.set(thread, reader);
      this.sides.add(reader.events());
      this.at.sides[thread] = cursor;
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.failures.push(messageOf(error));
    }
  }
}
