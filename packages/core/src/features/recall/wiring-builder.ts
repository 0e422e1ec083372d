import { files } from "../../workspace/memory/files.ts";
import { newReader } from "../../workspace/memory/reader.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { Workspace } from "../../workspace/open.ts";
import { RecallBuilder } from "./builder.ts";
import { recallSources } from "./wiring.ts";

export async function recallBuilder(workspace: Workspace): Promise<RecallBuilder> {
  const { use } = workspace;
  return new RecallBuilder(use(recallSources), workspace.get(newReader)(), use(files), use(sessionCatalog));
}
