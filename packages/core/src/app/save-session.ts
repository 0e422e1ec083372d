import { type Provider, provide } from "../base/container.ts";
import { isExpected, messageOf, UsageError } from "../base/errors.ts";
import { currentBranch } from "../base/places/checkout.ts";
import type { Project } from "../base/places/project.ts";
import { type Capture, capture } from "../features/capture/capture.ts";
import type { CaptureResult } from "../features/capture/result.ts";
import { type LogRequest, type LogWriter, logWriter, type WrittenLog } from "../features/team-log/log-writer.ts";
import { shownText } from "../model/documents/shown.ts";
import { project } from "../workspace/context.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { type Agents, agents } from "../workspace/plugins/agents.ts";
export interface SaveRequest extends Omit<LogRequest, "sessionId" | "branch"> {
  /** An id or its start. Default: the current session, else the latest captured. */
  session?: string;
}

/** Captures a session, and then writes its log for the team. */
export class SessionSaver {
  constructor(
    private readonly capture: Capture,
    private readonly writer: LogWriter,
    private readonly catalog: SessionCatalog,
    private readonly agents: Agents,
    private readonly project: Project,
  ) {}

  async save(request: SaveRequest, onProblem: (message: string) => void): Promise<WrittenLog> {
    const named = request.session && this.wholeId(request.session);
    const current = named === undefined ? await this.agents.currentSession() : undefined;
    const sessionId = named ?? current?.sessionId;
    try {
      const results = await this.captured(sessionId, current?.agent);
      for (const problem of results.flatMap(({ problems }) => problems)) onProblem(problem);
    } catch (error) {
      // A transcript that cannot be read must not cost the agent its summary.
      if (!isExpected(error)) throw error;
      onProblem(`The session was not captured: ${messageOf(error)}`);
    }
    if (named !== undefined && !this.catalog.find(named)) {
      throw new UsageError(`No session "${request.session}" was found in this project. Give its whole id.`);
    }
    const log = await this.writer.write({ ...request, sessionId, branch: currentBranch(this.project.checkout) });
    // A log that is extended may have been edited by hand.
    return { ...log, topic: await shownText(log.topic), text: await shownText(log.text) };
  }

  /** The one captured session whose id starts like this, or else what was typed. */
  private wholeId(typed: string): string {
    const ids = this.catalog.recent().flatMap(({ sessionId }) => (sessionId?.startsWith(typed) ? sessionId : []));
    return typed.length >= 8 && ids.length === 1 ? (ids[0] ?? typed) : typed;
  }

  /** An id alone does not say whose session it is, so each agent is asked. */
  private async captured(sessionId: string | undefined, known: string | undefined): Promise<CaptureResult[]> {
    if (!sessionId) return this.capture.project();
    for (const agent of known ? [known] : (await this.agents.sources()).keys()) {
      const result = await this.capture.session({ agent, sessionId });
      if (result) return [result];
    }
    return [];
  }
}

export const sessionSaver: Provider<SessionSaver> = provide(SessionSaver, [
  capture,
  logWriter,
  sessionCatalog,
  agents,
  project,
]);
