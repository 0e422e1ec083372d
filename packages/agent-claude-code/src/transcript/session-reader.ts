import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  counted,
  type Fields,
  fields,
  InStep,
  isExpected,
  MAX_RECORD_BYTES,
  markAt,
  messageOf,
  type Reading,
  type SessionEvent,
  text,
} from "@cpr-memory/core/kit";
import { type FileCursor, FileReader, startOfFile } from "./file-reader.ts";
import type { Ancestor } from "./forks.ts";
import { isConversation } from "./head.ts";
import { subagentFiles } from "./layout.ts";

interface SessionCursor {
  main: FileCursor;
  /** By the name of the sub-agent's file. */
  sides: Record<string, FileCursor>;
  /** Whether the session has said anything of its own, after which nothing is copied from a parent. */
  begun: boolean;
}

function fits(path: string, saved: unknown): boolean {
  const { offset, mark, calls, prompts } = fields(saved);
  const whole = Number.isSafeInteger(offset) && Number(offset) >= 0 && Array.isArray(calls) && Array.isArray(prompts);
  return whole && markAt(path, Number(offset)) === mark;
}

/** Reads a session's own file and its sub-agents' together, in order of time. */
export class SessionReader implements Reading {
  readonly resumed: boolean;
  readonly events: Iterable<SessionEvent> = this.all();
  private readonly at: SessionCursor;
  private readonly readers: FileReader[] = [];
  private readonly failures: string[] = [];
  private readonly sides = new InStep();
  private ancestors: Ancestor[] = [];
  private parent: string | undefined;

  constructor(
    private readonly transcript: string,
    saved: unknown,
    private readonly findAncestors: () => Ancestor[],
  ) {
    this.resumed = fits(transcript, fields(saved).main);
    this.at = this.resumed ? (saved as SessionCursor) : { main: startOfFile(), sides: {}, begun: false };
  }

  cursor(): SessionCursor {
    return this.at;
  }

  problems(): string[] {
    const reason = `not JSON, or over ${MAX_RECORD_BYTES / 2 ** 20} MB`;
    const damaged = this.readers.filter((reader) => reader.damaged > 0);
    return [
      ...damaged.map(({ path, damaged }) => `${path}: skipped ${counted(damaged, "damaged record")} (${reason})`),
      ...this.failures,
    ];
  }

  private *all(): Generator<SessionEvent> {
    const { folder, names } = subagentFiles(this.transcript);
    for (const name of names) this.addSide(name, join(folder, name));
    if (!this.at.begun) this.ancestors = this.findAncestors();
    const main = new FileReader(this.transcript, this.at.main, {
      side: false,
      inherited: (record) => this.isInherited(record),
      // Older clients put a sub-agent's file beside the session's.
      onAgent: (id) => {
        const path = join(dirname(this.transcript), `agent-${id}.jsonl`);
        if (/^[\w-]{1,128}$/.test(id) && existsSync(path)) this.addSide(id, path);
      },
    });
    this.readers.push(main);
    for (const event of main.events()) {
      if (event.type !== "place") yield* this.sides.until(event.time);
      yield event;
    }
    yield* this.sides.until(Number.POSITIVE_INFINITY);
    if (this.parent) yield { type: "fork", parent: this.parent, time: this.at.main.time };
  }

  private isInherited(record: Fields): boolean {
    const ancestor = this.ancestors.find(({ uuids }) => uuids.has(text(record.uuid)));
    if (ancestor) this.parent = ancestor.sessionId;
    else if (!this.at.begun && isConversation(record)) this.at.begun = true;
    return ancestor !== undefined;
  }

  private addSide(name: string, path: string): void {
    try {
      const saved = this.at.sides[name];
      if (this.readers.some((reader) => reader.path === path) || saved?.offset === statSync(path).size) return;
      const cursor = saved && fits(path, saved) ? saved : startOfFile();
      const reader = new FileReader(path, cursor, { side: true });
      this.readers.push(reader);
      this.sides.add(reader.events());
      this.at.sides[name] = cursor;
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.failures.push(messageOf(error));
    }
  }
}
