import { syncSummary } from "../features/sync/wiring-notices.ts";
import { syncState } from "../features/sync/wiring-state.ts";
import { approval, project } from "../workspace/context.ts";
import { events } from "../workspace/memory/event-log.ts";
import type { Workspace } from "../workspace/open.ts";
import { failures } from "../workspace/state/failure-log.ts";

/** What is cheap enough to look up after every reply. Null where the folder is not set up. */
export interface Glance {
  /** Of this session, or of the project if no session is named. */
  compactions: number | null;
  sync: string | null;
  attention: string | null;
}

export function glance(workspace: Workspace, sessionId: string | undefined): Glance {
  const { use } = workspace;
  if (!use(approval).approved) {
    return { compactions: null, sync: null, attention: use(project).configFile ? "not approved" : "not set up" };
  }
  const compactions = use(events).recent({
    spaces: ["private"],
    where: ({ action, text }) => action === "compaction" && (!sessionId || text.includes(`session ${sessionId}`)),
  });
  const failed = use(failures).unreported(false).length > 0;
  const sync = syncSummary(syncState(workspace));
  return { compactions: compactions.length, sync, attention: failed ? "a hook failed: run cpr status" : null };
}
