import { type Service, service } from "../../base/container.ts";
import { clock, files } from "../../workspace/wiring-base.ts";
import { events, identity } from "../../workspace/wiring-events.ts";
import { memoryReader } from "../../workspace/wiring-reader.ts";
import { KnowledgeKeeper } from "./keeper.ts";

export const knowledgeKeeper: Service<KnowledgeKeeper> = service(
  "knowledgeKeeper",
  (use) => new KnowledgeKeeper(use(files), () => memoryReader({ use }), use(events), use(identity), use(clock)),
);
