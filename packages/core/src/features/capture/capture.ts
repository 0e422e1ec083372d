import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { CprError, isExpected, messageOf } from "../../base/errors.ts";
import type { OnProgress } from "../../base/parallel.ts";
import type { Project } from "../../base/places/project.ts";
import type { TranscriptRef, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { project } from "../../workspace/context.ts";
import type { Lessons } from "../../workspace/memory/lessons.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import type { Capturer } from "./capturer.ts";
import type { LessonReader } from "./lesson-reader.ts";
import { findPending, isUnwatched, type LookOptions, type PendingTranscript } from "./pending.ts";
import { projectFolders } from "./project-folders.ts";
import { type CaptureResult, digestFile } from "./result.ts";
import { type CaptureStates, captureStates } from "./state.ts";

export interface SessionToCapture {
  agent: string;
  sessionId: string;
  /** Looked for by the session's id if it is empty or names no file. */
  transcript?: string;
  lastReply?: string;
  /** How long to wait for the memory's lock before throwing LockBusy. */
  waitMs?: number;
}

function identify(sources: ReadonlyMap<string, TranscriptSource>, given: string): PendingTranscript {
  const path = resolve(given);
  if (!statSync(path).isFile()) throw new CprError(`${given} is not a file. Name the transcripts themselves.`);
  accessSync(path, constants.R_OK);
  for (const [agent, source] of sources) {
    const found = source.identify(path);
    if (found) return { agent, ...found };
  }
  throw new CprError(`${given} is not a transcript: it has no records of ${[...sources.keys()].join(" or ")}.`);
}

function failure(session: TranscriptRef, error: unknown): CaptureResult {
  if (!isExpected(error)) throw error;
  return { ...session, changed: false, failed: true, problems: [messageOf(error)] };
}

/** Finds the transcripts that hold something new, and has them captured. */
export class Capture {
  constructor(
    private readonly found: Project,
    private readonly agents: Agents,
    private readonly states: CaptureStates,
    private readonly catalog: SessionCatalog,
    /** Loaded only when there is something new: a hook that finds nothing should not pay for it. */
    private readonly capturer: Lazy<Capturer>,
    private readonly lessons: Lazy<Lessons>,
    private readonly lessonReader: Lazy<LessonReader>,
  ) {}

  /** Captures what is new in one session. Undefined if it has no transcript. */
  async session(session: SessionToCapture): Promise<CaptureResult | undefined> {
    const { sessionId, transcript: given } = session;
    const source = await this.agents.source(session.agent);
    if (!source) return undefined;
    const transcript = given && source.stat(given) ? given : source.find(sessionId, projectFolders(this.found));
    if (!transcript) return undefined;
    const state = session.lastReply ? undefined : this.states.read(sessionId);
    if (state && state.signature === source.stat(transcript)?.signature) {
      const log = state.name ? digestFile(state.name) : undefined;
      return { sessionId, transcript, log, changed: false, problems: [] };
    }
    return (await this.capturer()).batch()(source, { ...session, transcript });
  }

  /** As `session`, for the worker. It also notes the transcript, so that the next start need not list the others to find it. */
  async ongoing(session: SessionToCapture): Promise<CaptureResult | undefined> {
    const result = await this.session(session);
    const live = result && { agent: session.agent, sessionId: result.sessionId, transcript: result.transcript };
    if (live && isUnwatched(this.found, live)) await this.pending({ live });
    return result;
  }

  /** The project's transcripts that hold something new, latest first. */
  async pending(options: LookOptions = {}): Promise<PendingTranscript[]> {
    return findPending(this.found, await this.agents.sources(), this.states, options);
  }

  /** Captures all that is new in the project's transcripts, oldest first. */
  async project(onProgress?: OnProgress): Promise<CaptureResult[]> {
    await this.earlierLessons();
    return this.missed("thorough", onProgress);
  }

  /** Captures what a look with this care finds, oldest first. */
  async missed(care: LookOptions["care"] = "patient", onProgress?: OnProgress): Promise<CaptureResult[]> {
    const results = await this.each((await this.pending({ care })).reverse(), onProgress);
    // Or the next start would have to find out that they are done.
    if (results.length > 0) await this.pending();
    return results;
  }

  /** Gives their lessons to the sessions that were captured without any being looked for. */
  async earlierLessons({ thorough = true }: { thorough?: boolean } = {}): Promise<void> {
    const unread = await (await this.lessons()).unread({ thorough });
    if (unread.length > 0) await (await this.lessonReader()).catchUp(unread);
  }

  /** Captures these files into this project, wherever they were recorded. */
  async files(paths: string[], onProgress?: OnProgress): Promise<CaptureResult[]> {
    const sources = await this.agents.sources({ all: true });
    const transcripts = new Map<string, PendingTranscript>();
    const refused: CaptureResult[] = [];
    for (const path of paths) {
      try {
        const found = identify(sources, path);
        transcripts.set(found.transcript, found);
      } catch (error) {
        refused.push(failure({ sessionId: "", transcript: resolve(path) }, error));
      }
    }
    return [...refused, ...(await this.each([...transcripts.values()], onProgress))];
  }

  /** One transcript that cannot be read does not stop the others. A memory that cannot be written does. */
  private async each(transcripts: PendingTranscript[], onProgress?: OnProgress): Promise<CaptureResult[]> {
    if (transcripts.length === 0) return [];
    const take = (await this.capturer()).batch();
    const sources = new Map<string, TranscriptSource>();
    const results: CaptureResult[] = [];
    for (const { agent, ...session } of transcripts) {
      onProgress?.(results.length, transcripts.length);
      try {
        const source = sources.get(agent) ?? ((await this.agents.source(agent)) as TranscriptSource);
        sources.set(agent, source);
        results.push(await take(source, { agent, ...session }));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).path?.startsWith(this.found.memoryDir)) throw error;
        results.push(failure(session, error));
      }
    }
    await this.catalog.warm();
    onProgress?.(results.length, transcripts.length);
    return results;
  }
}

export const capture: Provider<Capture> = provide(Capture, [
  project,
  agents,
  captureStates,
  sessionCatalog,
  lazy(async () => (await import("./capturer.ts")).capturer),
  lazy(async () => (await import("../../workspace/memory/lessons.ts")).lessons),
  lazy(async () => (await import("./lesson-reader.ts")).lessonReader),
]);
