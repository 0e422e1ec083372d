import { type Service, service } from "../../base/container.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { Viewer } from "./show.ts";
import { searchedFiles } from "./wiring.ts";

export const viewer: Service<Viewer> = service(
  "viewer",
  (use) => new Viewer(use(searchedFiles), use(schemas), use(sessionCatalog)),
);
