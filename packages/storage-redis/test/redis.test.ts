import { expect, onTestFinished, test } from "vitest";
import { behindProxy, opened, useBackend } from "../../../test/support/backends.ts";
import { loopbackCertificate } from "../../../test/support/certificate.ts";
import { failureOf, testBadNetwork, testConformance, useFromProcess } from "../../../test/support/network-storage.ts";
import { startRedis } from "../../../test/support/servers/redis.ts";
import { keysOf } from "../../../test/support/servers.ts";
import { sandbox } from "../../../test/support/setup.ts";
import { MAX_OBJECT_BYTES } from "../../core/src/ports/storage/storage.ts";
import { PARTS, partOf } from "../src/layout.ts";

const redis = useBackend("redis");
const x = Buffer.from("x");
const at = (rest: string, login = `:${redis().password}@`) => ({
  url: `redis://${login}127.0.0.1:${redis().ports[0]}${rest}`,
  env: {},
});

async function configure(settings: Record<string, string>) {
  for (const [name, value] of Object.entries(settings)) {
    const [, before] = (await redis().command(["CONFIG", "GET", name])) as string[];
    await redis().command(["CONFIG", "SET", name, value]);
    onTestFinished(async () => void (await redis().command(["CONFIG", "SET", name, before])));
  }
}

// As in docs/remotes.md.
const READ = "+eval +select +info +hget +hstrlen +hlen +hkeys +zcard +zrangebylex".split(" ");
const WRITE = "+hset +hdel +zadd +zrem +set +append +get +strlen +del".split(" ");

testConformance(redis);
testBadNetwork(redis);

test("wrong and missing credentials are told apart, and never printed", async () => {
  const name = `Remote redis://127.0.0.1:${redis().ports[0]}`;
  expect(await failureOf(at("", "ana:hunter2@"))).toBe(
    `${name}: it refused the credentials. Check the user name and the password.`,
  );
  expect(await failureOf(at("", ""))).toContain(`${name}: it needs credentials`);
});

test.each([
  "redis://:hunter2@127.0.0.1:1/memory",
  "redis://hunter2@127.0.0.1:1",
  "redis://:hunter2%@127.0.0.1:1",
  "redis://127.0.0.1:1/hunter2@127.0.0.1",
  "redis://127.0.0.1:1#hunter2@127.0.0.1",
  "redis://127.0.0.1:1?password=hunter2",
  "redis://:hunter2@127.0.0.1:1?prefix={a}",
])("%s is refused with the right form and without the password", async (url) => {
  const message = await failureOf({ url, env: {} });
  expect(message).toContain("The form is redis[s]://");
  expect(message).not.toContain("hunter2");
});

test("an ACL user needs only the documented commands and the store's own keys", async () => {
  const password = "p@ss/w:rd#1%";
  await redis().command(["ACL", "SETUSER", "ana", "on", `>${password}`, "~{team}:*", ...READ, ...WRITE]);
  const login = `ana:${encodeURIComponent(password)}@`;
  const storage = await opened(at("/1?prefix=team", login));
  await storage.put("small", x);
  await storage.put("large", Buffer.alloc(100_000));
  await storage.delete("small");
  expect(await storage.get("large")).toHaveLength(100_000);
  expect(await keysOf(storage)).toEqual(["large"]);
  expect(await storage.warnings()).toEqual([]);
  expect(await failureOf(at("?prefix=other", login))).toContain("the user lacks a permission");
});

test("a user who may only read can list, even without the index, and cannot write", async () => {
  await (await opened(at("?prefix=ci"))).put("a", x);
  await redis().command(["ACL", "SETUSER", "ci", "on", ">secret", "~{ci}:*", ...READ, "-info"]);
  await redis().command(["DEL", `{ci}:index:${partOf("a")}`]);
  const storage = await opened(at("?prefix=ci", "ci:secret@"));
  expect(await keysOf(storage)).toEqual(["a"]);
  expect(await storage.get("a")).toEqual(x);
  await expect(storage.put("b", x)).rejects.toThrow("the user lacks a permission");
  expect(await storage.warnings()).toEqual([expect.stringContaining("does not show this user")]);
});

test("databases and prefixes are separate stores, and a database that does not exist is not database 0", async () => {
  await (await opened(at("/3"))).put("a", x);
  expect(await keysOf(await opened(at("/3")))).toEqual(["a"]);
  expect(await keysOf(await opened(at("")))).toEqual([]);
  expect(await keysOf(await opened(at("/3?prefix=other")))).toEqual([]);
  expect(await failureOf(at("/99"))).toContain("it has no database 99");
});

test("a listing reads only the index: no scan of the keyspace or of the store", async () => {
  const storage = await opened(redis().remote());
  await storage.put("heads/1-a", x);
  await redis().command(["CONFIG", "RESETSTAT"]);
  expect(await keysOf(storage, "heads/")).toEqual(["heads/1-a"]);
  const stats = await redis().command(["INFO", "commandstats"]);
  expect(stats).toContain("cmdstat_zrangebylex");
  expect(stats).not.toMatch(/cmdstat_(\w?scan|keys)/);
  // Of the root, which holds no objects.
  expect(stats).toContain("cmdstat_hkeys:calls=1,");
});

test("objects are spread evenly, so that no record holds much of the store", async () => {
  const storage = await opened(at("?prefix=spread"));
  await Promise.all(Array.from({ length: 3200 }, (_, n) => storage.put(`user/commits/0/${n}`, x)));
  const hashes = (await redis().command(["KEYS", "{spread}:objects*"])) as string[];
  const sizes = (await Promise.all(hashes.map((hash) => redis().command(["HLEN", hash])))) as number[];
  expect(sizes).toHaveLength(PARTS);
  expect(Math.max(...sizes)).toBeLessThan((1.5 * 3200) / PARTS);
});

test.each(["index", "objects"])(
  "a listing stays right after a part's %s key is evicted, and mends the index",
  async (lost) => {
    const names = Array.from({ length: 1000 }, (_, n) => `a/${n}`).sort();
    const [first, second, later] = names.filter((name) => partOf(name) === 0);
    const elsewhere = names.find((name) => partOf(name) === 1);
    const storage = await opened(at(`?prefix=lost-${lost}`));
    for (const key of [first, second, elsewhere, "b/1"]) await storage.put(key, x);
    await redis().command(["DEL", `{lost-${lost}}:${lost}:0`]);
    await storage.put(later, x);
    const left = lost === "index" ? [first, second, later] : [later];
    expect(await keysOf(storage, "a/")).toEqual([...left, elsewhere].sort());
    expect(await redis().command(["ZRANGEBYLEX", `{lost-${lost}}:index:0`, "[a/", "(b"])).toEqual(left);
  },
);

test("a store of a later layout is refused by every call", async () => {
  await redis().command(["HSET", "{later}:objects", ".layout", 3]);
  const storage = await opened(at("?prefix=later"));
  const calls = [
    storage.get("a"),
    storage.put("a", x),
    storage.put("a", Buffer.alloc(100_000)),
    storage.delete("a"),
    keysOf(storage),
  ];
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow("Update cpr. Nothing was changed.")));
  expect(await redis().command(["KEYS", "{later}:*"])).toEqual(["{later}:objects"]);
});

test("under real eviction, exactly the keys that can be read are listed", async () => {
  await redis().command(["FLUSHALL"]);
  const used = Number(/used_memory:(\d+)/.exec(String(await redis().command(["INFO", "memory"])))[1]);
  await configure({ "maxmemory-policy": "allkeys-random", maxmemory: String(used + 2_000_000) });
  const storage = await opened(redis().remote());
  const keys = Array.from({ length: 400 }, (_, index) => `k/${index}`).sort();
  for (const key of keys) await storage.put(key, Buffer.alloc(20_000));
  await redis().command(["CONFIG", "SET", "maxmemory", "0"]);
  const values = await Promise.all(keys.map((key) => storage.get(key)));
  expect(values).toContain(undefined);
  expect(await keysOf(storage)).toEqual(keys.filter((_, index) => values[index]));
});

test("a full server refuses writes clearly, and can still be read and emptied", async () => {
  const storage = await opened(redis().remote());
  await storage.put("a", x);
  await configure({ maxmemory: "1" });
  await expect(storage.put("b", x)).rejects.toThrow("it is out of memory");
  await expect(storage.put("b", Buffer.alloc(100_000))).rejects.toThrow("it is out of memory");
  expect(await storage.get("a")).toEqual(x);
  await storage.delete("a");
  expect(await keysOf(storage)).toEqual([]);
});

test("warnings name eviction and missing persistence, and a durable server has none", async () => {
  const storage = await opened(redis().remote());
  await configure({ maxmemory: "1gb", "maxmemory-policy": "volatile-lru" });
  expect(await storage.warnings()).toEqual([]);
  await configure({ "maxmemory-policy": "allkeys-lru", appendonly: "no" });
  expect(await storage.warnings()).toEqual([
    expect.stringContaining("Set maxmemory-policy to noeviction"),
    expect.stringContaining("Set appendonly to yes"),
  ]);
});

test("an object over the size limit is refused without being downloaded", async () => {
  await configure({ appendonly: "no" });
  const hash = `{huge}:objects:${partOf("a")}`;
  await redis().command(["HSET", hash, "a", Buffer.alloc(MAX_OBJECT_BYTES + 1)]);
  onTestFinished(async () => void (await redis().command(["DEL", hash])));
  const remote = await behindProxy(at("?prefix=huge"));
  await expect((await opened(remote)).get("a")).rejects.toThrow("larger than the limit of 256 MB");
  expect(remote.proxy.bytesDown).toBeLessThan(100);
});

test("rediss:// works with a trusted certificate, and says what is wrong otherwise", async () => {
  const certificate = loopbackCertificate(sandbox());
  const server = await startRedis(certificate);
  onTestFinished(server.stop);
  const url = `rediss://:${server.password}@127.0.0.1:${server.ports[1]}`;
  const trusting = await useFromProcess({ url, env: certificate.env });
  expect(trusting).toEqual({ code: 0, stdout: "heads/1-a\n", stderr: "" });
  expect(await failureOf({ url, env: {} })).toContain("certificate is not trusted");
  expect(await failureOf({ url: url.replace("rediss", "redis"), env: {} })).toContain("needs rediss://");
});
