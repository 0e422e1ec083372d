import { type Service, service } from "../../base/container.ts";
import { project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import { RecallSources } from "./sources.ts";

export const recallSources: Service<RecallSources> = service(
  "recall sources",
  (use) => new RecallSources(use(files), use(project).root, use(settings).slim.dir),
);
