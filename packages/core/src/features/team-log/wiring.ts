import { type Service, service } from "../../base/container.ts";
import { clock, files } from "../../workspace/wiring-base.ts";
import { events, identity } from "../../workspace/wiring-events.ts";
import { sessionCatalog } from "../../workspace/wiring-sessions.ts";
import { LogWriter } from "./log-writer.ts";

export const logWriter: Service<LogWriter> = service(
  "logWriter",
  (use) => new LogWriter(use(files), use(sessionCatalog), use(events), use(identity), use(clock)),
);
