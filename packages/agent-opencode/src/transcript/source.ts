import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment, Reading, TranscriptRef, TranscriptSource } from "@cpr-memory/core";
import { isInside, namesIn } from "@cpr-memory/core/kit";
import { databaseFile, dataDir, locatorOf } from "../paths.ts";
import { DatabaseStore } from "../stores/database.ts";
import { ExportStore, exportedSession } from "../stores/export.ts";
import { JsonFileStore } from "../stores/json-files.ts";
import type { ClientStore } from "../stores/store.ts";
import { SessionReader } from "./session-reader.ts";

class OpenCodeSessions implements TranscriptSource {
  private readonly opened = new Map<string, ClientStore>();

  constructor(private readonly env: Environment) {}

  find(sessionId: string): string | undefined {
    return this.stores()
      .map((path) => locatorOf(path, sessionId))
      .find((locator) => this.stat(locator));
  }

  identify(path: string): TranscriptRef | undefined {
    const sessionId = exportedSession(path);
    return sessionId ? { sessionId, transcript: path } : undefined;
  }

  list(folders: readonly string[], since?: number): TranscriptRef[] {
    return this.stores().flatMap((path) =>
      (this.open(path)?.list(since) ?? [])
        .filter(({ directory }) => folders.some((folder) => isInside(folder, directory)))
        .map(({ id }) => ({ sessionId: id, transcript: locatorOf(path, id) })),
    );
  }

  startedIn(transcript: string): string | undefined {
    const { store, id } = this.located(transcript) ?? {};
    return id && store?.session(id)?.directory;
  }

  /** Opening a database loads a native module. A write lands in its log first. An old client's folder does not tell. */
  storeStamp(): string | undefined {
    const stores = this.stores();
    if (!stores.every((path) => statSync(path, { throwIfNoEntry: false })?.isFile())) return undefined;
    // Reading may leave an empty log where there was none, and set its owner, which changes its ctime.
    const stampOf = (path: string): string => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.size ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : "";
    };
    return stores.map((path) => `${stampOf(path)} ${stampOf(`${path}-wal`)}`).join();
  }

  stat(transcript: string): { signature: string; modified: number } | undefined {
    const { store, id } = this.located(transcript) ?? {};
    if (!id) {
      const stats = statSync(transcript, { throwIfNoEntry: false });
      return stats && { signature: `${stats.size}:${stats.mtimeMs}`, modified: stats.mtimeMs };
    }
    const session = store?.session(id);
    return store && session && { signature: store.signature(id), modified: session.updated };
  }

  read(transcript: string, cursor: unknown): Reading {
    const { store, id } = this.located(transcript) ?? {};
    if (store && id) return new SessionReader(store, id, transcript, cursor);
    return new SessionReader(new ExportStore(transcript), exportedSession(transcript) ?? "", transcript, cursor);
  }

  /** A build from a branch has a database of its own. The first client with a database took in the older files. */
  private stores(): string[] {
    const folder = dataDir(this.env);
    const names = namesIn(folder).filter((name) => /^opencode.*\.db$/.test(name));
    const databases = new Set([databaseFile(this.env), ...names.map((name) => join(folder, name))]);
    const present = [...databases].filter((path) => existsSync(path));
    return present.length > 0 ? present : [join(folder, "storage")];
  }

  private located(transcript: string): { store: ClientStore | undefined; id: string } | undefined {
    const [, path, id] = /^(.+)#([\w-]+)$/s.exec(transcript) ?? [];
    return path && id && !existsSync(transcript) ? { store: this.open(path), id } : undefined;
  }

  private open(path: string): ClientStore | undefined {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const store = this.opened.get(path) ?? (stats.isDirectory() ? new JsonFileStore(path) : new DatabaseStore(path));
    this.opened.set(path, store);
    return store;
  }
}

export function transcriptSource(env: Environment): TranscriptSource {
  return new OpenCodeSessions(env);
}
