import { type Service, service } from "../../base/container.ts";
import { identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { LogWriter } from "./log-writer.ts";

export const logWriter: Service<LogWriter> = service(
  "logWriter",
  (use) => new LogWriter(use(files), use(sessionCatalog), use(events), use(identity), use(clock)),
);
