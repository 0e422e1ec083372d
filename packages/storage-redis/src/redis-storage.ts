import { randomUUID } from "node:crypto";
import {
  checkKey,
  checkPrefix,
  checkSize,
  isKey,
  MAX_OBJECT_BYTES,
  type Patience,
  piecesOf,
  type StorageAdapter,
  StorageCalls,
} from "@cpr-memory/core/kit";
import type { Redis } from "ioredis";
import type { Address } from "./address.ts";
import { Connection } from "./connection.ts";
import { durabilityWarnings } from "./durability.ts";
import { explain, isReply } from "./errors.ts";
import { Layout, PARTS, partOf } from "./layout.ts";
import { migrate } from "./migration.ts";
import { DELETE, GET, LIST, PUT, PUT_UPLOADED } from "./scripts.ts";

const PIECE_BYTES = 32 * 1024;
/** How long the pieces of an interrupted upload stay. */
const UPLOAD_SECONDS = 3600;

export class RedisStorage implements StorageAdapter {
  private readonly calls: StorageCalls;
  private readonly connection: Connection;
  private readonly layout: Layout;
  /** Whether a listing found objects of layout 1. They move before the next put, so that reading writes nothing. */
  private hasUnmoved = false;
  private migration: Promise<void> | undefined;

  constructor(
    private readonly address: Address,
    patience?: Patience,
  ) {
    this.calls = new StorageCalls(
      {
        name: address.name,
        explain: (error) => explain(error, address),
        whenSilent: "Check the address, the port and your network, and whether it needs redis:// or rediss://.",
      },
      patience,
    );
    this.connection = new Connection(address, () => this.calls.moved());
    this.layout = new Layout(address.prefix);
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    checkKey(key);
    const keys = this.keysFor(key);
    const reply = await this.send((client) =>
      client.callBuffer("EVAL", GET, keys.length, ...keys, key, MAX_OBJECT_BYTES),
    );
    if (typeof reply === "number") checkSize(this.address.name, key, reply);
    return (reply as Buffer | null) ?? undefined;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    checkKey(key);
    checkSize(this.address.name, key, bytes.length);
    if (this.hasUnmoved) await this.migrate();
    if (bytes.length > PIECE_BYTES) await this.send((client) => this.upload(client, key, bytes));
    else await this.run(PUT, this.keysFor(key), key, Buffer.from(bytes));
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const keys = this.layout.keysOf(...Array(PARTS).keys());
    const [names, unmoved] = (await this.run(LIST, keys, prefix)) as [string[], number];
    this.hasUnmoved = unmoved > 0;
    yield* new Set(names.filter(isKey));
  }

  async delete(key: string): Promise<void> {
    checkKey(key);
    await this.run(DELETE, this.keysFor(key), key);
  }

  async close(): Promise<void> {
    this.calls.close();
  }

  async warnings(): Promise<string[]> {
    const info = await this.send(async (client) => {
      // Checks the credentials, and in a cluster leads to the node that holds the store.
      await client.hlen(this.layout.root[0]);
      return client.info().catch((error) => (isReply(error) ? "" : Promise.reject(error)));
    });
    return durabilityWarnings(this.address.name, info);
  }

  /** In pieces, whose replies show that a slow link is still moving. Readers see nothing until the last step. */
  private async upload(client: Redis, key: string, bytes: Uint8Array): Promise<void> {
    const upload = this.layout.key(`upload:${randomUUID()}`);
    const keys = [...this.keysFor(key), upload];
    await client.set(upload, "", "EX", UPLOAD_SECONDS);
    try {
      await Promise.all([...piecesOf(bytes, PIECE_BYTES)].map((piece) => client.append(upload, piece)));
      if (await client.eval(PUT_UPLOADED, keys.length, ...keys, key, bytes.length)) return;
      throw this.calls.failure(`it evicted ${key} during the upload. Raise maxmemory.`);
    } catch (error) {
      // On a full server, the pieces would block every other write until they expired.
      if (isReply(error)) await client.del(upload).catch(() => {});
      throw error;
    }
  }

  private migrate(): Promise<void> {
    this.migration ??= migrate(this.layout, this.run.bind(this))
      .then(() => {
        this.hasUnmoved = false;
      })
      .finally(() => {
        this.migration = undefined;
      });
    return this.migration;
  }

  private run(script: string, keys: string[], ...args: (string | Buffer)[]): Promise<unknown> {
    return this.send((client) => client.eval(script, keys.length, ...keys, ...args));
  }

  private send<T>(work: (client: Redis) => Promise<T>): Promise<T> {
    return this.calls.run((signal) => this.connection.use(signal, work));
  }

  private keysFor(key: string): string[] {
    return this.layout.keysOf(partOf(key));
  }
}
