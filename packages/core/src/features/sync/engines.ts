import { derive, type Provider } from "../../base/container.ts";
import type { Clock } from "../../base/time.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { Space } from "../../model/spaces.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { withdrawDeleted } from "../../workspace/memory/withdraw.ts";
import { SyncEngine } from "./engine.ts";
import { SyncFolder } from "./folder/folder.ts";

export type Engines = Record<Space, SyncEngine>;

function engineForEachSpace(memory: MemoryFiles, schemas: SchemaRegistry, identity: Identity, clock: Clock): Engines {
  const engine = (space: Space): SyncEngine =>
    new SyncEngine(new SyncFolder(memory, space), {
      schemas,
      identity,
      clock,
      withdraw: (reader) => withdrawDeleted(memory, reader),
      findSecrets: async (text) => (await import("../../model/secrets/redact.ts")).findSecrets(text),
    });
  return { shared: engine("shared"), private: engine("private"), user: engine("user") };
}

export const engines: Provider<Engines> = derive(engineForEachSpace, [files, schemas, identity, clock]);
