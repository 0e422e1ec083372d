import { join } from "node:path";
import { CprError } from "../../packages/core/src/base/errors.ts";
import { SyncEngine } from "../../packages/core/src/features/sync/engine.ts";
import { SyncFolder } from "../../packages/core/src/features/sync/folder/folder.ts";
import { loadState } from "../../packages/core/src/features/sync/folder/state.ts";
import type { SyncOptions } from "../../packages/core/src/features/sync/options.ts";
import { parseDocument } from "../../packages/core/src/model/documents/document.ts";
import { SchemaRegistry } from "../../packages/core/src/model/documents/registry.ts";
import { MemoryDocuments } from "../../packages/core/src/workspace/memory/documents.ts";
import { EventLog } from "../../packages/core/src/workspace/memory/event-log.ts";
import { MemoryFiles } from "../../packages/core/src/workspace/memory/files.ts";
import { MemoryReader } from "../../packages/core/src/workspace/memory/reader.ts";
import { Recorder } from "../../packages/core/src/workspace/memory/recorder.ts";
import { Folder } from "../support/sandbox.ts";
import { Keyring } from "./keyring.ts";
import type { Store } from "./store.ts";

export const SECRET = "hunter2";
export const schemas = new SchemaRegistry();

/** One version of an entry in a file. `name` is the `item0001` in its first line. */
export interface Seen {
  name: string;
  path: string;
  text: string;
  from: number;
  to: number;
}

/** One machine's memory folder, with the product's own recorder and engine. */
export class Replica extends Folder {
  readonly files: MemoryFiles;
  readonly recorder: Recorder;
  inTeam = false;
  /** Called in the middle of a sync, after it has read the files and before it replaces any. */
  meanwhile = () => {};
  private readonly keyrings = new Map<Store, Keyring>();
  private readonly engine: SyncEngine;
  private readonly folder: SyncFolder;

  constructor(
    root: string,
    readonly name: string,
    clock: () => Date,
  ) {
    super(join(root, name, ".cpr"));
    const project = { root: join(root, name), memoryDir: this.dir, stateDir: this.path(".state") };
    const identity = { author: name, machine: name };
    this.files = new MemoryFiles(project, { userDir: join(root, name, "user"), stateDir: join(root, name, "state") });
    const documents = new MemoryDocuments(this.files, schemas);
    this.recorder = new Recorder(
      this.files,
      documents,
      new EventLog(this.files, identity, clock),
      identity,
      clock,
      () => new MemoryReader(this.files, schemas),
      {},
    );
    this.folder = new SyncFolder(this.files, "shared");
    const findSecrets = async (text: string) => {
      this.meanwhile();
      return text.split("\n").flatMap((line, index) => (line.includes(SECRET) ? { line: index + 1, kind: "key" } : []));
    };
    this.engine = new SyncEngine(this.folder, { schemas, identity, clock, findSecrets });
  }

  keyring(store: Store) {
    if (!this.keyrings.has(store)) this.keyrings.set(store, new Keyring(store, this.name));
    return this.keyrings.get(store);
  }

  async sync(store: Store, options: SyncOptions = {}) {
    const keyring = this.keyring(store);
    if (keyring.rotation && options.pull) throw new CprError("Its key is being replaced.");
    await keyring.finish();
    return this.engine.sync({ remote: keyring.open(), team: this.inTeam ? "team" : undefined }, options);
  }

  get state() {
    return loadState(this.folder.dir);
  }

  texts() {
    return Object.fromEntries(this.files.list("shared").map(({ path }) => [path, this.read(path)]));
  }

  /** Events quote entries, and are none themselves. */
  entries(): Seen[] {
    return Object.entries(this.texts()).flatMap(([path, source]) =>
      path.startsWith("vault/")
        ? []
        : parseDocument(schemas.forPath(path), source).entries.flatMap(({ from, to }) => {
            const text = source.split("\n").slice(from, to).join("\n").trimEnd();
            const name = /^.*(item\d{4})/.exec(text)?.[1];
            return name ? { name, path, text, from, to } : [];
          }),
    );
  }

  editLines(path: string, change: (lines: string[]) => void) {
    const lines = this.read(path).split("\n");
    change(lines);
    this.write({ [path]: lines.join("\n") });
  }
}
