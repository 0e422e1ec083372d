import { newReader } from "../../workspace/memory/reader.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { Workspace } from "../../workspace/open.ts";
import { proposeFailures } from "./proposals.ts";
import type { Proposal } from "./recurring.ts";

/** Failures that came up in three sessions and are not in MEMORY.md yet. */
export function failureProposals(workspace: Workspace): Promise<Proposal[]> {
  return proposeFailures(workspace.get(newReader)(), workspace.get(sessionCatalog));
}
