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
import { DELETE, GET, LIST, PUT, PUT_UPLOADED } from "./scripts.ts";

const PIECE_BYTES = 32 * 1024;
/** How long the pieces of an interrupted upload stay. */
const UPLOAD_SECONDS = 3600;

export class RedisStorage implements StorageAdapter {
  private readonly calls: StorageCalls;
  private readonly connection: Connection;
  private readonly keys: [objects: string, index: string];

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
    this.keys = [this.redisKey("objects"), this.redisKey("index")];
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    checkKey(key);
    const reply = await this.send((client) => client.callBuffer("EVAL", GET, 2, ...this.keys, key, MAX_OBJECT_BYTES));
    if (typeof reply === "number") checkSize(this.address.name, key, reply);
    return (reply as Buffer | null) ?? undefined;
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    checkKey(key);
    checkSize(this.address.name, key, bytes.length);
    if (bytes.length > PIECE_BYTES) await this.send((client) => this.upload(client, key, bytes));
    else await this.send((client) => client.eval(PUT, 2, ...this.keys, key, Buffer.from(bytes)));
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const names = await this.send((client) => client.eval(LIST, 2, ...this.keys, prefix));
    yield* (names as string[]).filter(isKey);
  }

  async delete(key: string): Promise<void> {
    checkKey(key);
    await this.send((client) => client.eval(DELETE, 2, ...this.keys, key));
  }

  async close(): Promise<void> {
    this.calls.close();
  }

  async warnings(): Promise<string[]> {
    const info = await this.send(async (client) => {
      // Checks the credentials, and in a cluster leads to the node that holds the store.
      await client.hlen(this.keys[0]);
      return client.info().catch((error) => (isReply(error) ? "" : Promise.reject(error)));
    });
    return durabilityWarnings(this.address.name, info);
  }

  /** In pieces, whose replies show that a slow link is still moving. Readers see nothing until the last step. */
  private async upload(client: Redis, key: string, bytes: Uint8Array): Promise<void> {
    const upload = this.redisKey(`upload:${randomUUID()}`);
    await client.set(upload, "", "EX", UPLOAD_SECONDS);
    try {
      await Promise.all([...piecesOf(bytes, PIECE_BYTES)].map((piece) => client.append(upload, piece)));
      if (await client.eval(PUT_UPLOADED, 3, ...this.keys, upload, key, bytes.length)) return;
      throw this.calls.failure(`it evicted ${key} during the upload. Raise maxmemory.`);
    } catch (error) {
      // On a full server, the pieces would block every other write until they expired.
      if (isReply(error)) await client.del(upload).catch(() => {});
      throw error;
    }
  }

  private send<T>(work: (client: Redis) => Promise<T>): Promise<T> {
    return this.calls.run((signal) => this.connection.use(signal, work));
  }

  /** The braces put all of a store's keys in one cluster slot. */
  private redisKey(name: string): string {
    return `{${this.address.prefix}}:${name}`;
  }
}
