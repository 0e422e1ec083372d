import { type Service, service } from "../../base/container.ts";
import { identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { documents } from "../../workspace/memory/documents.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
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
