import { type Service, service } from "../base/container.ts";
import { SchemaRegistry } from "../model/documents/registry.ts";
import { MemoryDocuments } from "./memory/documents.ts";
import { files, plugins } from "./wiring-base.ts";

export const schemas: Service<SchemaRegistry> = service("schemas", (use) => new SchemaRegistry(use(plugins).schemas));

export const documents: Service<MemoryDocuments> = service(
  "documents",
  (use) => new MemoryDocuments(use(files), use(schemas)),
);
