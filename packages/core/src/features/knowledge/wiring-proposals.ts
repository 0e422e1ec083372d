import type { Workspace } from "../../workspace/open.ts";
import { memoryReader } from "../../workspace/wiring-reader.ts";
import { sessionCatalog } from "../../workspace/wiring-sessions.ts";
import { proposeFailures } from "./proposals.ts";
import type { Proposal } from "./recurring.ts";

/** Failures that came up in three sessions and are not in MEMORY.md yet. */
export function failureProposals(workspace: Workspace): Promise<Proposal[]> {
  return proposeFailures(memoryReader(workspace), workspace.use(sessionCatalog));
}
