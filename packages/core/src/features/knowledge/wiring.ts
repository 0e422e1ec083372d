import { type Service, service } from "../../base/container.ts";
import { identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import { newReader } from "../../workspace/memory/reader.ts";
import { KnowledgeKeeper } from "./keeper.ts";

export const knowledgeKeeper: Service<KnowledgeKeeper> = service(
  "knowledgeKeeper",
  (use) => new KnowledgeKeeper(use(files), () => use(newReader)(), use(events), use(identity), use(clock)),
);
