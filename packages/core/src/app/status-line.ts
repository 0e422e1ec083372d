import { type Provider, provide } from "../base/container.ts";
import type { Project } from "../base/places/project.ts";
import { syncSummary } from "../features/sync/status/notices.ts";
import { type SyncState, syncState } from "../features/sync/status/state.ts";
import type { Approval } from "../workspace/config/approval.ts";
import { approval, project } from "../workspace/context.ts";
import { type EventLog, events } from "../workspace/memory/event-log.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";

/** What is cheap enough to look up after every reply. Null where the folder is not set up. */
export interface Glance {
  /** Of this session, or of the project if no session is named. */
  compactions: number | null;
  sync: string | null;
  attention: string | null;
}

export class StatusLine {
  constructor(
    private readonly project: Project,
    private readonly approval: Approval,
    private readonly events: EventLog,
    private readonly failures: FailureLog,
    private readonly sync: SyncState,
  ) {}

  glance(sessionId: string | undefined): Glance {
    if (!this.approval.approved) {
      return { compactions: null, sync: null, attention: this.project.configFile ? "not approved" : "not set up" };
    }
    const compactions = this.events.recent({
      spaces: ["private"],
      where: ({ action, text }) => action === "compaction" && (!sessionId || text.includes(`session ${sessionId}`)),
    });
    const failed = this.failures.unreported(false).length > 0;
    const sync = syncSummary(this.sync.spaces());
    return { compactions: compactions.length, sync, attention: failed ? "a hook failed: run cpr status" : null };
  }
}

export const statusLine: Provider<StatusLine> = provide(StatusLine, [project, approval, events, failures, syncState]);
