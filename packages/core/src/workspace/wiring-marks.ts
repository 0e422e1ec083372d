import { type Service, service } from "../base/container.ts";
import { SessionMarks } from "./state/session-marks.ts";
import { project } from "./wiring-base.ts";

export const marks: Service<SessionMarks> = service("session marks", (use) => new SessionMarks(use(project).stateDir));
