import type { Project } from "../../base/places/project.ts";
import type { TranscriptRef, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { SessionsFromAbove } from "./from-above.ts";
import { belongsToProject } from "./project-folders.ts";
import type { CaptureStates } from "./state.ts";

/** How long a judge in a hurry spends on sessions that started outside the project. The worker judges the rest. */
const OUTSIDE_MS = 500;

/** What is `done` has nothing to capture until it grows. What is `unplaced` does not say yet where it started. */
export type Verdict = "pending" | "done" | "another's" | "unplaced" | "put off";

/** Says whether a transcript is this project's and holds something new. */
export class TranscriptJudge {
  private above: SessionsFromAbove | undefined;
  /** By source, the sessions that may have started in the project's own folders. */
  private readonly inside = new Map<TranscriptSource, Set<string>>();
  private spent = 0;

  constructor(
    private readonly project: Project,
    private readonly folders: readonly string[],
    private readonly states: CaptureStates,
    private readonly inHurry: boolean,
  ) {}

  of(source: TranscriptSource, { sessionId, transcript }: TranscriptRef, signature: string): Verdict {
    if (this.states.read(sessionId)?.signature === signature) return "done";
    const began = performance.now();
    const isLate = (): boolean => this.inHurry && this.spent + performance.now() - began > OUTSIDE_MS;
    if (isLate() && !this.isInside(source, sessionId)) return "put off";
    const start = source.startedIn(transcript, this.folders);
    if (start === undefined) return "unplaced";
    if (belongsToProject(this.project, this.folders, start)) return "pending";
    this.above ??= new SessionsFromAbove(this.project, this.folders);
    const isAbove = this.above.isAbove(start);
    const ours = isAbove && this.above.isOurs(source, { sessionId, transcript, signature, start }, isLate);
    this.spent += performance.now() - began;
    if (!isAbove) return "another's";
    return ours ? "pending" : ours === undefined ? "put off" : "done";
  }

  private isInside(source: TranscriptSource, sessionId: string): boolean {
    const ids = this.inside.get(source) ?? new Set(source.list(this.folders).map((each) => each.sessionId));
    this.inside.set(source, ids);
    return ids.has(sessionId);
  }
}
