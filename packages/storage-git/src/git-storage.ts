import type { StorageAdapter } from "@cpr-memory/core";
import { CprError, checkKey, checkPrefix, checkSize, isExpected, messageOf, Turns } from "@cpr-memory/core/kit";
import type { Changes } from "./layout.ts";
import type { Mirror } from "./mirror.ts";
import type { Readers } from "./readers.ts";

export interface Repository {
  /** For messages, so it holds no credential. */
  name: string;
  explain(error: unknown): string;
  mirror: Mirror;
  readers: Readers;
}

/** Keys as the files of one ref. Calls that wait together share one fetch, or one push. */
export class GitStorage implements StorageAdapter {
  private readonly turns = new Turns();
  private nextRead: ReturnType<Mirror["blobs"]> | undefined;
  private nextWrite: { changes: Changes; done: Promise<void> } | undefined;
  /** The writes of the batch that is open. */
  private held: Changes | undefined;
  private readonly answers: Partial<Record<"anyone" | "project", Promise<boolean>>> = {};

  constructor(
    private readonly repository: Repository,
    private readonly closing: AbortController,
  ) {}

  async get(key: string): Promise<Uint8Array | undefined> {
    checkKey(key);
    return this.call(async () => {
      if (this.held?.has(key)) return this.held.get(key) ?? undefined;
      const id = (await this.blobs()).get(key);
      return id === undefined ? undefined : this.repository.mirror.read(id);
    });
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const stored = await this.call(() => this.blobs());
    const held: Changes = new Map(this.held);
    for (const key of stored.keys()) if (key.startsWith(prefix) && !held.has(key)) yield key;
    for (const [key, bytes] of held) if (bytes && key.startsWith(prefix)) yield key;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    checkKey(key);
    checkSize(this.repository.name, key, bytes.length);
    return this.change(key, bytes);
  }

  async delete(key: string): Promise<void> {
    checkKey(key);
    return this.change(key, null);
  }

  async batch<T>(work: () => Promise<T>): Promise<T> {
    if (this.held) return work();
    this.held = new Map();
    try {
      const result = await work();
      await this.flush();
      return result;
    } finally {
      this.held = undefined;
    }
  }

  /** A ref has no copies of a key, only its history. */
  async erase(prefix: string): Promise<void> {
    checkPrefix(prefix);
    await this.flush();
    await this.call(() => this.turns.take(() => this.repository.mirror.erase(prefix)));
  }

  isReadableBy(who: "anyone" | "project"): Promise<boolean> {
    const { readers } = this.repository;
    this.answers[who] ??= this.call(async () => {
      // What git says of a repository that cannot be reached at all is the more useful error.
      await this.blobs();
      return who === "anyone" ? readers.includeAnyone() : readers.includeProject();
    });
    return this.answers[who];
  }

  async warnings(): Promise<string[]> {
    try {
      await this.turns.take(() => this.repository.mirror.tryPush());
      return [];
    } catch (error) {
      if (!isExpected(error)) throw error;
      return [
        `It can be read but not written, so your changes stay on this machine: ${this.repository.explain(error)}`,
      ];
    }
  }

  async close(): Promise<void> {
    this.closing.abort(new CprError("the connection is closed."));
  }

  private blobs(): ReturnType<Mirror["blobs"]> {
    this.nextRead ??= this.turns.take(() => {
      this.nextRead = undefined;
      return this.repository.mirror.blobs();
    });
    return this.nextRead;
  }

  private change(key: string, bytes: Uint8Array | null): Promise<void> {
    return this.call(async () => void (this.held ? this.held.set(key, bytes) : await this.write([[key, bytes]])));
  }

  private async flush(): Promise<void> {
    const { held } = this;
    // Another task may add to the batch while it is being pushed.
    while (held?.size) {
      const changes = [...held];
      held.clear();
      await this.call(() => this.write(changes));
    }
  }

  private write(added: [string, Uint8Array | null][]): Promise<void> {
    if (!this.nextWrite) {
      const changes: Changes = new Map();
      const done = this.turns.take(() => {
        this.nextWrite = undefined;
        return this.repository.mirror.write(changes);
      });
      this.nextWrite = { changes, done };
    }
    for (const [key, bytes] of added) this.nextWrite.changes.set(key, bytes);
    return this.nextWrite.done;
  }

  /** Every failure names the remote. */
  private async call<T>(work: () => Promise<T>): Promise<T> {
    const { signal } = this.closing;
    const { name, explain } = this.repository;
    try {
      signal.throwIfAborted();
      return await work();
    } catch (caught) {
      const error = signal.aborted ? signal.reason : caught;
      if (!isExpected(error) || messageOf(error).startsWith(`Remote ${name}: `)) throw error;
      throw new CprError(`Remote ${name}: ${explain(error)}`);
    }
  }
}
