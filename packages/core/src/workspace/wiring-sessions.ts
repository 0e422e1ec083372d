import { type Service, service } from "../base/container.ts";
import { SessionCatalog } from "./memory/session-catalog.ts";
import { files } from "./wiring-base.ts";

export const sessionCatalog: Service<SessionCatalog> = service(
  "session catalog",
  (use) => new SessionCatalog(use(files)),
);
