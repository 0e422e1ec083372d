import { type Service, service } from "../base/container.ts";
import { findIdentity, type Identity } from "./config/identity.ts";
import { EventLog } from "./memory/event-log.ts";
import { clock, environment, files, project, settings } from "./wiring-base.ts";

export const identity: Service<Identity> = service("identity", (use) =>
  findIdentity(use(settings).user, use(project).root, use(environment)),
);

export const events: Service<EventLog> = service(
  "events",
  (use) => new EventLog(use(files), use(identity), use(clock)),
);
