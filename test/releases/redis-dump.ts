import { Redis } from "ioredis";
import type { Remote } from "../support/servers.ts";

/** A store's keys without their `{prefix}:`. A hash has its values in base64, and a sorted set is its members. */
export type Dump = Record<string, Record<string, string> | string[]>;

/** Works on a store's keys directly. `key` puts its prefix before a name. */
export async function withKeys<T>(
  { url, servedBy }: Remote,
  work: (client: Redis, key: (name: string) => string) => Promise<T>,
) {
  const { port, password, searchParams } = new URL(url);
  const client = new Redis({ host: "127.0.0.1", port: servedBy ?? Number(port), password, retryStrategy: null });
  return work(client, (name) => `{${searchParams.get("prefix")}}:${name}`).finally(() => client.disconnect());
}

export function dump(remote: Remote) {
  return withKeys(remote, async (client, key) => {
    const all: Dump = {};
    for (const name of (await client.keys(key("*"))).sort()) {
      const isHash = (await client.type(name)) === "hash";
      const fields = isHash && Object.entries(await client.hgetallBuffer(name)).sort(([a], [b]) => (a < b ? -1 : 1));
      all[name.slice(key("").length)] = fields
        ? Object.fromEntries(fields.map(([field, bytes]) => [field, bytes.toString("base64")]))
        : await client.zrangebylex(name, "-", "+");
    }
    return all;
  });
}

export function load(remote: Remote, all: Dump) {
  return withKeys(remote, async (client, key) => {
    for (const [name, value] of Object.entries(all)) {
      if (Array.isArray(value)) await client.zadd(key(name), ...value.flatMap((member) => [0, member]));
      else
        await client.hset(
          key(name),
          new Map(Object.entries(value).map(([field, text]) => [field, Buffer.from(text, "base64")])),
        );
    }
  });
}
