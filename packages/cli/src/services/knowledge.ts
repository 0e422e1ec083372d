import { KnowledgeKeeper } from "@cpr-memory/core/knowledge/keeper";
import { type Service, service } from "@cpr-memory/core/plugins/container";
import { clock, files } from "./base.ts";
import { events, identity } from "./events.ts";
import { memoryReader } from "./reader.ts";

export const knowledgeKeeper: Service<KnowledgeKeeper> = service(
  "knowledgeKeeper",
  (use) => new KnowledgeKeeper(use(files), () => memoryReader({ use }), use(events), use(identity), use(clock)),
);
