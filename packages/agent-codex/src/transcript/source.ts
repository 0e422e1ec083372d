import { statSync } from "node:fs";
import type { Environment, Reading, TranscriptRef, TranscriptSource } from "@cpr-memory/core";
import { codexHome } from "../paths.ts";
import { headOf } from "./head.ts";
import {
  filesOf,
  firstDayOf,
  homeOf,
  rolloutAt,
  type Threads,
  threadsIn,
  threadsNear,
  threadsSince,
} from "./rollouts.ts";
import { SessionReader } from "./session-reader.ts";

/** Any file of a session stands for all of it. */
class CodexTranscripts implements TranscriptSource {
  /** Spares each of a run of `stat` calls from looking through the folders again. */
  private listed: { firstDay: string; threads: Threads } | undefined;

  constructor(private readonly home: string) {}

  find(sessionId: string): string | undefined {
    return threadsIn(this.home).get(sessionId)?.[0]?.path;
  }

  identify(path: string): TranscriptRef | undefined {
    const head = headOf(path);
    if (head === "foreign") return undefined;
    const own = head?.id ?? rolloutAt(path)?.thread;
    if (!own) return undefined;
    const home = homeOf(path);
    const threads = home === undefined ? threadsNear(path) : threadsIn(home);
    const parent = head?.side ? threads.get(head.session)?.[0] : undefined;
    if (parent) return { sessionId: parent.thread, transcript: parent.path };
    return { sessionId: own, transcript: filesOf(path, threads)[0]?.path ?? path };
  }

  /** No name tells the project, so these are all of the machine's. */
  list(_folders: readonly string[], since?: number): TranscriptRef[] {
    const threads = since === undefined ? this.threadsFrom("") : threadsSince(this.home, since);
    return [...threads].flatMap(([sessionId, [first]]) => (first ? { sessionId, transcript: first.path } : []));
  }

  startedIn(transcript: string): string | undefined {
    const head = headOf(transcript);
    return head === "foreign" || head?.side ? "" : head?.cwd;
  }

  /** Sub-agents are left out, since only reading finds them. The session's own file grows when one reports. */
  stat(transcript: string): { signature: string; modified: number } | undefined {
    const isHere = homeOf(transcript) === this.home;
    const files = filesOf(transcript, isHere ? this.threadsFrom(firstDayOf(transcript)) : threadsNear(transcript));
    const stats = statSync(files.at(-1)?.path ?? transcript, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    return { signature: `${files.length}:${stats.size}:${stats.mtimeMs}`, modified: stats.mtimeMs };
  }

  read(transcript: string, cursor: unknown): Reading {
    return new SessionReader(transcript, threadsNear(transcript), cursor);
  }

  private threadsFrom(firstDay: string): Threads {
    if (this.listed && this.listed.firstDay <= firstDay) return this.listed.threads;
    this.listed = { firstDay, threads: threadsIn(this.home, firstDay) };
    queueMicrotask(() => {
      this.listed = undefined;
    });
    return this.listed.threads;
  }
}

export function transcriptSource(env: Environment): TranscriptSource {
  return new CodexTranscripts(codexHome(env));
}
