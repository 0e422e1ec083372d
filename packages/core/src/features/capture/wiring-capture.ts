import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import type { OnProgress } from "../../../../cli/src/terminal/progress.ts";
import { type Service, service } from "../../base/container.ts";
import { CprError, isExpected, messageOf } from "../../base/errors.ts";
import type { TranscriptSource } from "../../ports/agent/transcripts.ts";
import { project } from "../../workspace/context.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { Workspace } from "../../workspace/open.ts";
import { agents } from "../../workspace/plugins/agents.ts";
import type { Capturer } from "./capturer.ts";
import { findPending, type PendingTranscript } from "./pending.ts";
import { projectFolders } from "./project-folders.ts";
import { type CaptureResult, digestFile } from "./result.ts";
import { CaptureStates } from "./state.ts";

export type { CaptureResult, PendingTranscript };

const states: Service<CaptureStates> = service("capture states", (use) => new CaptureStates(use(project).stateDir));

/** Loaded only when there is something new: a hook that finds nothing should not pay for it. */
async function newCapturer({ use }: Workspace): Promise<Capturer> {
  const { createCapturer } = await import("./wiring-capturer.ts");
  return createCapturer(use, { states: use(states), roots: projectFolders(use(project)) });
}

export interface SessionToCapture {
  agent: string;
  sessionId: string;
  /** Looked for by the session's id if it is empty or names no file. */
  transcript?: string;
  lastReply?: string;
  /** How long to wait for the memory's lock before throwing LockBusy. */
  waitMs?: number;
}

/** Captures what is new in one session. Undefined if it has no transcript. */
export async function captureSession(
  workspace: Workspace,
  session: SessionToCapture,
): Promise<CaptureResult | undefined> {
  const { use } = workspace;
  const { sessionId, transcript: given } = session;
  const source = await use(agents).source(session.agent);
  if (!source) return undefined;
  const transcript = given && source.stat(given) ? given : source.find(sessionId, projectFolders(use(project)));
  if (!transcript) return undefined;
  const state = session.lastReply ? undefined : use(states).read(sessionId);
  if (state && state.signature === source.stat(transcript)?.signature) {
    return {
      sessionId,
      transcript,
      log: state.name ? digestFile(state.name) : undefined,
      changed: false,
      problems: [],
    };
  }
  return (await newCapturer(workspace)).capture(source, { ...session, transcript });
}

/** This project's transcripts that hold something new, latest first. Only `thorough` looks at old, captured ones again. */
export async function pendingTranscripts(
  workspace: Workspace,
  { thorough = false }: { thorough?: boolean } = {},
): Promise<PendingTranscript[]> {
  return findPending(workspace.get(project), await workspace.get(agents).sources(), workspace.get(states), thorough);
}

/** One transcript that cannot be read does not stop the others. A memory that cannot be written does. */
async function captureEach(
  workspace: Workspace,
  sources: ReadonlyMap<string, TranscriptSource>,
  transcripts: PendingTranscript[],
  onProgress?: OnProgress,
): Promise<CaptureResult[]> {
  if (transcripts.length === 0) return [];
  const capturer = await newCapturer(workspace);
  const results: CaptureResult[] = [];
  for (const { agent, ...session } of transcripts) {
    onProgress?.(results.length, transcripts.length);
    try {
      results.push(await capturer.capture(sources.get(agent) as TranscriptSource, { agent, ...session }));
    } catch (error) {
      const { path } = error as NodeJS.ErrnoException;
      if (!isExpected(error) || path?.startsWith(workspace.get(project).memoryDir)) throw error;
      results.push({ ...session, changed: false, failed: true, problems: [messageOf(error)] });
    }
  }
  await workspace.get(sessionCatalog).warm();
  onProgress?.(results.length, transcripts.length);
  return results;
}

/** Captures all that is new in this project's transcripts, oldest first. */
export async function captureProject(workspace: Workspace, onProgress?: OnProgress): Promise<CaptureResult[]> {
  const sources = await workspace.get(agents).sources();
  const pending = findPending(workspace.get(project), sources, workspace.get(states), true);
  return captureEach(workspace, sources, pending.reverse(), onProgress);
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

/** Captures these files into this project, wherever they were recorded. */
export async function captureFiles(
  workspace: Workspace,
  paths: string[],
  onProgress?: OnProgress,
): Promise<CaptureResult[]> {
  const sources = await workspace.get(agents).sources({ all: true });
  const transcripts = new Map<string, PendingTranscript>();
  const refused: CaptureResult[] = [];
  for (const path of paths) {
    try {
      const found = identify(sources, path);
      transcripts.set(found.transcript, found);
    } catch (error) {
      if (!isExpected(error)) throw error;
      refused.push({
        sessionId: "",
        transcript: resolve(path),
        changed: false,
        failed: true,
        problems: [messageOf(error)],
      });
    }
  }
  return [...refused, ...(await captureEach(workspace, sources, [...transcripts.values()], onProgress))];
}
