import type { Workspace } from "../../workspace/open.ts";
import { files } from "../../workspace/wiring-base.ts";
import { memoryReader } from "../../workspace/wiring-reader.ts";
import { sessionCatalog } from "../../workspace/wiring-sessions.ts";
import { RecallBuilder } from "./builder.ts";
import { recallSources } from "./wiring.ts";

export async function recallBuilder(workspace: Workspace): Promise<RecallBuilder> {
  const { use } = workspace;
  return new RecallBuilder(use(recallSources), memoryReader(workspace), use(files), use(sessionCatalog));
}
