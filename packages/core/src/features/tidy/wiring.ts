import { type Service, service } from "../../base/container.ts";
import { clock, files } from "../../workspace/wiring-base.ts";
import { documents } from "../../workspace/wiring-documents.ts";
import { events, identity } from "../../workspace/wiring-events.ts";
import { Recapper } from "./recapper.ts";
import { Tidier } from "./tidier.ts";

export const tidier: Service<Tidier> = service(
  "tidier",
  (use) => new Tidier(use(files), use(documents), use(events), use(clock)),
);

export const recapper: Service<Recapper> = service(
  "recapper",
  (use) => new Recapper(use(files), use(documents), use(events), use(identity), use(clock)),
);
