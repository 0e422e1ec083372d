import { proposeFailures } from "@cpr-memory/core/knowledge/proposals";
import type { Proposal } from "@cpr-memory/core/knowledge/recurring";
import type { Workspace } from "../workspace.ts";
import { memoryReader } from "./reader.ts";
import { sessionCatalog } from "./sessions.ts";

/** Failures that came up in three sessions and are not in MEMORY.md yet. */
export function failureProposals(workspace: Workspace): Promise<Proposal[]> {
  return proposeFailures(memoryReader(workspace), workspace.use(sessionCatalog));
}
