import { existsSync } from "node:fs";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { breathe } from "../../base/parallel.ts";
import type { Project } from "../../base/places/project.ts";
import { redact } from "../../model/secrets/redact.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { formatSessionLog } from "../../model/session-log/log-format.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { updateSessionLog } from "../../model/session-log/log-update.ts";
import { rawFolder } from "../../model/spaces.ts";
import type { TranscriptRef, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { project } from "../../workspace/context.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type DisabledSessions, disabledSessions } from "../../workspace/state/disabled.ts";
import { cleaner } from "./clean.ts";
import { DigestBuilder, type Listener } from "./digest/builder.ts";
import { type Digest, emptyDigest } from "./digest/digest.ts";
import { withHandEdits } from "./digest/hand-edits.ts";
import { noLessonState } from "./digest/lessons.ts";
import { digestLog, utc } from "./digest/to-log.ts";
import { type Forgotten, forgotten } from "./forgotten.ts";
import { type LessonReader, lessonReader } from "./lesson-reader.ts";
import { LogFiles, logName } from "./log-files.ts";
import { projectFolders } from "./project-folders.ts";
import { RAW_START, RawText } from "./raw-text.ts";
import { type CaptureResult, digestFile } from "./result.ts";
import { type CaptureState, type CaptureStates, captureStates } from "./state.ts";

/** Conversation text is written out whenever this much is waiting, so a transcript of any size fits in memory. */
const FLUSH_AT = 2_000_000;
/** Under a lock every promise is tracked, and so costs about as much as an event. */
const EVENTS_PER_BREATH = 16;

export interface CaptureRequest extends TranscriptRef {
  agent: string;
  /** The turn's last reply, which the transcript may not have yet. */
  lastReply?: string;
  /** How long to wait for another process to finish with the memory. */
  waitMs?: number;
}

type Compaction = Parameters<Listener["compacted"]>[0];

/**
 * Takes what is new in a transcript into the private memory. The state is saved last, and each write before it can be
 * repeated, so a killed run only leaves work for the next.
 */
export class Capturer {
  constructor(
    private readonly project: Project,
    private readonly files: MemoryFiles,
    private readonly states: CaptureStates,
    private readonly forgotten: Forgotten,
    private readonly disabled: DisabledSessions,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly lessons: LessonReader,
  ) {}

  /** A function that captures one transcript. It remembers which logs there were, so each batch needs a new one. */
  batch(): (source: TranscriptSource, request: CaptureRequest) => Promise<CaptureResult> {
    if (this.files.outbox("private")) throw new CprError("A sandbox cannot capture sessions. The next hook does.");
    const [logs, roots] = [new LogFiles(this.files, this.catalog), projectFolders(this.project)];
    return (source, request) =>
      this.files.locked("private", () => this.run(source, request, logs, roots), request.waitMs);
  }

  private async run(
    source: TranscriptSource,
    request: CaptureRequest,
    logs: LogFiles,
    roots: string[],
  ): Promise<CaptureResult> {
    const { files, states, forgotten } = this;
    const { sessionId, transcript } = request;
    const signature = source.stat(transcript)?.signature ?? "";
    const changes = files.changes;
    forgotten.reload();
    if (forgotten.hasSession(sessionId) || this.disabled.has(sessionId)) {
      states.write(sessionId, { signature, cursor: undefined, digest: emptyDigest(), raw: RAW_START });
      return { sessionId, transcript, changed: false, problems: [] };
    }

    const saved = states.read(sessionId);
    const lost = saved?.name && !existsSync(files.absolute(digestFile(saved.name)));
    const reading = source.read(transcript, lost ? undefined : saved?.cursor);
    const state: CaptureState =
      saved && reading.resumed ? saved : { signature, cursor: undefined, digest: emptyDigest(), raw: RAW_START };
    const { digest } = state;
    const base = state.name ? this.asWritten(digest, state.name) : undefined;
    const earlier = state.name ? [] : await logs.existing(sessionId);
    // If the parent's transcript is gone, only the log still knows where the fork's own part begins.
    const fork = earlier.find(({ log }) => log.forkedFrom)?.log;
    const ownFrom = Date.parse(fork?.started ?? "") || 0;
    digest.forkedFrom ??= fork?.forkedFrom;

    const raw = new RawText(sessionId, state.raw);
    const compactions: Compaction[] = [];
    const clean = cleaner(forgotten);
    const listener: Listener = {
      said: (...message) => raw.add(...message),
      abandoned: (from, to) => raw.abandon(from, to),
      compacted: (compaction) => compactions.push(compaction),
    };
    digest.lessons ??= state.name ? await this.lessons.fromConversation(state.name) : noLessonState();
    const lessons = await this.lessons.tracker(digest.lessons);
    const builder = new DigestBuilder(digest, clean, listener, lessons, roots);
    const flush = async (): Promise<void> => {
      if (digest.started === undefined) return;
      const started = utc(digest.started);
      state.name ??= earlier.find(({ log }) => log.started === started)?.name ?? (await logName(sessionId, digest));
      raw.flush(logs.parts(state.name));
    };

    let count = 0;
    for (const event of reading.events) {
      const copied = digest.started === undefined && event.time < ownFrom && !/^(?:place|title)$/.test(event.type);
      if (!copied) await builder.add(event);
      else if (event.type === "prompt") digest.inherited = event.turn;
      if (raw.waiting >= FLUSH_AT) await flush();
      if (++count % EVENTS_PER_BREATH === 0) await breathe();
    }
    await builder.finish(request.lastReply);
    await flush();
    for (const compaction of compactions) await this.logCompaction(sessionId, compaction);
    if (state.name) this.writeDigest(state.name, request, base, this.asWritten(digest, state.name));
    states.write(sessionId, { ...state, signature, cursor: reading.cursor(), raw: raw.position });

    const log = state.name ? digestFile(state.name) : undefined;
    return {
      sessionId,
      transcript,
      log,
      changed: files.changes > changes,
      problems: [...reading.problems(), ...lessons.problems],
    };
  }

  /** As it reads back from its file, so that it can be compared with what the file holds. */
  private asWritten(digest: Digest, name: string): SessionLog {
    return parseSessionLog(formatSessionLog(digestLog(digest, `.cpr/private/${rawFolder(name)}`)));
  }

  private writeDigest(name: string, request: CaptureRequest, base: SessionLog | undefined, next: SessionLog): void {
    const { files, catalog, identity } = this;
    const file = digestFile(name);
    const before = files.read(file);
    const found = before === undefined ? undefined : parseSessionLog(before);
    if (found && JSON.stringify(base) === JSON.stringify(next)) return;
    // An older copy of the transcript must not undo what was captured from a later one.
    if (Date.parse(found?.lastActivity ?? "") > Date.parse(next.lastActivity ?? "")) return;
    const log = found
      ? withHandEdits(base, found, next)
      : { ...next, author: identity.author, machine: identity.machine };
    const named = { ...log, sessionId: request.sessionId, agent: request.agent };
    const text = before ? updateSessionLog(before, named) : formatSessionLog(named);
    if (text !== before) catalog.writing([file], () => files.write(file, text));
  }

  private async logCompaction(sessionId: string, { id, time, trigger, lastWords }: Compaction): Promise<void> {
    const { derivedId } = await import("../../model/documents/ids.ts");
    await this.events.add("private", {
      action: "compaction",
      id: derivedId(`compaction ${id}`),
      time: new Date(time),
      text: await redact(`${trigger}, session ${sessionId}${lastWords ? `, after: ${lastWords}` : ""}`),
    });
  }
}

export const capturer: Provider<Capturer> = provide(Capturer, [
  project,
  files,
  captureStates,
  forgotten,
  disabledSessions,
  sessionCatalog,
  events,
  identity,
  lessonReader,
]);
