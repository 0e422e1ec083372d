import { isExpected } from "../../base/errors.ts";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import type { Project } from "../../base/places/project.ts";
import type { TranscriptRef, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { JobQueue } from "../../workspace/state/queue.ts";
import { SessionsFromAbove, startsAbove } from "./from-above.ts";
import { belongsToProject, projectFolders, rememberFolders } from "./project-folders.ts";
import type { CaptureStates } from "./state.ts";

/** How many of the latest captured transcripts a quick look checks for growth. */
const WATCHED = 100;
/** How long a quick look spends on sessions that started outside the project. The worker judges the rest. */
const OUTSIDE_MS = 500;

export interface PendingTranscript extends TranscriptRef {
  agent: string;
}

/** What earlier looks found, by session id. Only `findPending` writes it, so capturing a turn never has to. */
interface Ledger {
  /** The signature and time of the latest transcripts that were fully captured. */
  watched: Record<string, [signature: string, modified: number]>;
  /** Older ones, and other projects', joined by spaces: one string is much quicker to load than thousands. */
  settled: string;
  /** By agent, its source's `storeStamp` and the folders searched, when a look last found nothing left to do. */
  quiet: Record<string, string>;
}

/**
 * The project's transcripts that hold something new, latest first. A quick look passes over old sessions that were
 * fully captured, which grow again only if they are resumed, and then their own hooks capture them.
 */
export function findPending(
  project: Project,
  sources: ReadonlyMap<string, TranscriptSource>,
  states: CaptureStates,
  thorough: boolean,
): PendingTranscript[] {
  const folders = projectFolders(project);
  rememberFolders(project, folders);
  const saved = readCache<Partial<Ledger>>(states.ledger);
  const passedOver = new Set(thorough ? [] : String(saved?.settled ?? "").split(" "));
  const settled: string[] = [];
  const captured: [string, Ledger["watched"][string]][] = [];
  const pending: (PendingTranscript & { modified: number })[] = [];

  const above = new SessionsFromAbove(project, folders);
  // Each by name, since some agents know a folder only by its hash.
  const searched = [...new Set([...folders, ...startsAbove(project)])];
  let spent = 0;
  let putOff = false;

  const look = (agent: string, source: TranscriptSource): void => {
    let inside: Set<string> | undefined;
    const isInside = (id: string): boolean => {
      inside ??= new Set(source.list(folders).map(({ sessionId }) => sessionId));
      return inside.has(id);
    };
    for (const { sessionId, transcript } of source.list(searched)) {
      if (passedOver.has(sessionId)) {
        settled.push(sessionId);
        continue;
      }
      const { signature, modified = 0 } = source.stat(transcript) ?? {};
      if (!signature) continue;
      if (saved?.watched?.[sessionId]?.[0] === signature || states.read(sessionId)?.signature === signature) {
        captured.push([sessionId, [signature, modified]]);
        continue;
      }
      const began = performance.now();
      const isLate = (): boolean => !thorough && spent + performance.now() - began > OUTSIDE_MS;
      if (isLate() && !isInside(sessionId)) {
        putOff = true;
        continue;
      }
      const start = source.startedIn(transcript, folders);
      if (start === undefined) continue;
      if (belongsToProject(project, folders, start)) {
        pending.push({ agent, sessionId, transcript, modified });
        continue;
      }
      if (above.isAbove(start)) {
        const ours = above.isOurs(source, { sessionId, transcript, signature, start }, isLate);
        if (ours) pending.push({ agent, sessionId, transcript, modified });
        putOff ||= ours === undefined;
      } else settled.push(sessionId);
      spent += performance.now() - began;
    }
  };
  const quiet: Ledger["quiet"] = {};
  let skipped = false;
  for (const [agent, source] of sources) {
    try {
      const stamp = source.storeStamp?.();
      const version = stamp && JSON.stringify([stamp, searched]);
      const before = pending.length;
      if (!thorough && version && saved?.quiet?.[agent] === version) skipped = true;
      else look(agent, source);
      if (version && pending.length === before && !putOff) quiet[agent] = version;
    } catch (error) {
      // One agent's fault does not stop the capture of the others. `cpr doctor` reports it.
      if (!isExpected(error)) throw error;
    }
  }

  if (putOff) new JobQueue(project.stateDir).add({ type: "catch-up" });
  // What is known of a skipped source's sessions saves the look that follows its next change.
  if (skipped) {
    const seen = new Set([...captured.map(([id]) => id), ...pending.map(({ sessionId }) => sessionId), ...settled]);
    for (const id of passedOver) if (id && !seen.has(id)) settled.push(id);
    captured.push(...Object.entries(saved?.watched ?? {}).filter(([id]) => !seen.has(id)));
  }
  captured.sort(([, a], [, b]) => b[1] - a[1]);
  const ledger: Ledger = {
    watched: Object.fromEntries(captured.slice(0, WATCHED)),
    settled: [...settled, ...captured.slice(WATCHED).map(([sessionId]) => sessionId)].join(" "),
    quiet,
  };
  const known = captured.length + settled.length + Object.keys(quiet).length > 0;
  if (known && JSON.stringify(ledger) !== JSON.stringify(saved)) writeCache(states.ledger, ledger);
  return pending.sort((a, b) => b.modified - a.modified).map(({ modified, ...found }) => found);
}
