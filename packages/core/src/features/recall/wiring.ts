import { type Service, service } from "../../base/container.ts";
import { files, project, settings } from "../../workspace/wiring-base.ts";
import { RecallSources } from "./sources.ts";

export const recallSources: Service<RecallSources> = service(
  "recall sources",
  (use) => new RecallSources(use(files), use(project).root, use(settings).slim.dir),
);
