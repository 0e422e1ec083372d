import { type Service, service } from "../base/container.ts";
import { Recorder } from "./memory/recorder.ts";
import { clock, files } from "./wiring-base.ts";
import { documents } from "./wiring-documents.ts";
import { events, identity } from "./wiring-events.ts";

export const recorder: Service<Recorder> = service(
  "recorder",
  (use) => new Recorder(use(files), use(documents), use(events), use(identity), use(clock)),
);
