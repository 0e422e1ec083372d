import { RecallBuilder } from "@cpr-memory/core/recall/builder";
import type { Workspace } from "../workspace.ts";
import { files } from "./base.ts";
import { memoryReader } from "./reader.ts";
import { recallSources } from "./recall.ts";
import { sessionCatalog } from "./sessions.ts";

export async function recallBuilder(workspace: Workspace): Promise<RecallBuilder> {
  const { use } = workspace;
  return new RecallBuilder(use(recallSources), memoryReader(workspace), use(files), use(sessionCatalog));
}
