import { type Service, service } from "../base/container.ts";
import { FailureLog } from "./state/failure-log.ts";
import { clock, project } from "./wiring-base.ts";

export const failures: Service<FailureLog> = service(
  "failures",
  (use) => new FailureLog(use(project).stateDir, use(clock)),
);
