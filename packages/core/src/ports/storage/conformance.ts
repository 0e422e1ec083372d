import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { StorageAdapter } from "./storage.ts";

/** A new, empty store for one test. */
export interface TestStore {
  /** Another adapter on this store, as another machine would open it. The suite closes it. */
  open(): StorageAdapter | Promise<StorageAdapter>;
  /** Puts the store out of reach, for adapters that are already open too: unplug it, or stop a proxy before it. */
  disconnect(): void | Promise<void>;
  reconnect(): void | Promise<void>;
  dispose?(): void | Promise<void>;
}

/** `test` from node:test, Vitest, Jest or Mocha. Allow each test a minute. */
export type TestFunction = (name: string, run: () => Promise<void>) => unknown;

type Check = (storage: StorageAdapter, store: TestStore) => Promise<void>;

const MB = 1024 * 1024;

/** Bytes that differ for each seed and do not repeat, so that pieces out of order show. */
function noise(seed: number, length: number): Buffer {
  return createHash("shake128", { outputLength: length }).update(String(seed)).digest();
}

async function keysOf(storage: StorageAdapter, prefix: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of storage.list(prefix)) keys.push(key);
  return keys.sort();
}

async function assertHolds(storage: StorageAdapter, key: string, ...allowed: Uint8Array[]): Promise<void> {
  const bytes = await storage.get(key);
  assert.ok(bytes instanceof Uint8Array, `${key} is missing`);
  const whole = allowed.some((value) => Buffer.compare(value, bytes) === 0);
  assert.ok(whole, `${key} holds ${bytes.length} bytes that are not the ones expected`);
}

async function assertAllFail(storage: () => StorageAdapter | Promise<StorageAdapter>): Promise<void> {
  const calls: Record<string, (adapter: StorageAdapter) => Promise<unknown>> = {
    "get of a stored key": (adapter) => adapter.get("a/kept"),
    "get of an absent key": (adapter) => adapter.get("b/absent"),
    list: (adapter) => keysOf(adapter, "a/"),
    put: (adapter) => adapter.put("c/new", noise(1, 8)),
    delete: (adapter) => adapter.delete("a/kept"),
  };
  const failures = Object.entries(calls).map(([name, call]) =>
    assert.rejects(async () => call(await storage()), Error, `${name} must fail`),
  );
  await Promise.all(failures);
}

const CHECKS: Record<string, Check> = {
  async "an empty store has no keys, and deleting an absent key succeeds"(storage) {
    assert.equal(await storage.get("heads/1-a"), undefined);
    await storage.delete("heads/1-a");
    assert.deepEqual(await keysOf(storage, ""), []);
    assert.deepEqual(await keysOf(storage, "heads/"), []);
  },

  async "every byte value comes back unchanged, on another connection too"(storage, store) {
    const bytes = Uint8Array.from({ length: 512 }, (_, index) => index % 256);
    await storage.put("commits/0/1-aB_c.d", bytes);
    await assertHolds(storage, "commits/0/1-aB_c.d", bytes);
    await assertHolds(await store.open(), "commits/0/1-aB_c.d", bytes);
  },

  async "an empty value is present, not absent"(storage) {
    await storage.put("heads/1-a", new Uint8Array());
    await assertHolds(storage, "heads/1-a", new Uint8Array());
    assert.deepEqual(await keysOf(storage, "heads/"), ["heads/1-a"]);
  },

  async "a view into a larger buffer stores only its own bytes"(storage) {
    for (const length of [10, MB]) {
      const view = new Uint8Array(noise(1, length + 20)).subarray(7, 7 + length);
      await storage.put("view", view);
      await assertHolds(storage, "view", view);
    }
  },

  async "a 20 MB value comes back unchanged, and a shorter one replaces it"(storage) {
    for (const bytes of [noise(1, 20 * MB + 1), noise(2, 3)]) {
      await storage.put("large", bytes);
      await assertHolds(storage, "large", bytes);
      assert.deepEqual(await keysOf(storage, ""), ["large"]);
    }
  },

  async "a listing has the whole keys that start with the prefix, at any depth"(storage) {
    const keys = ["a/1-x", "a/12-x", "a/2-x", "a/b/c/d", "a.b/1", "aXb/1", "ab/1", "b/a/1", "top"].sort();
    for (const key of keys) await storage.put(key, noise(1, 4));
    for (const prefix of ["", "a", "a/", "a.", "a/1", "a/1-x", "a/b", "a/b/c/", "a/3", "c/", "c/d/e"]) {
      const expected = keys.filter((key) => key.startsWith(prefix));
      assert.deepEqual(await keysOf(storage, prefix), expected, `list("${prefix}")`);
    }
  },

  async "a deleted key is gone for everyone, and its neighbours stay"(storage, store) {
    const other = await store.open();
    for (const key of ["a/1", "a/12"]) await storage.put(key, noise(1, 4));
    await assertHolds(other, "a/1", noise(1, 4));
    await storage.delete("a/1");
    assert.equal(await other.get("a/1"), undefined);
    assert.deepEqual(await keysOf(other, "a/"), ["a/12"]);
    await other.delete("a/1");
  },

  async "over 1,000 keys, written and read 64 at a time, are each listed once"(storage) {
    const keys = Array.from({ length: 1100 }, (_, index) => `commits/${index % 2}/${index}-x`);
    for (let start = 0; start < keys.length; start += 64) {
      const batch = keys.slice(start, start + 64);
      await Promise.all(batch.map((key) => storage.put(key, Buffer.from(key))));
      await Promise.all(batch.map((key) => assertHolds(storage, key, Buffer.from(key))));
    }
    assert.deepEqual(await keysOf(storage, "commits/"), keys.sort());
  },

  async "racing writers of different keys all succeed"(storage, store) {
    const keys = Array.from({ length: 8 }, (_, index) => `new/folder/${index}`);
    await Promise.all(keys.map(async (key) => (await store.open()).put(key, Buffer.from(key))));
    assert.deepEqual(await keysOf(storage, ""), keys);
  },

  async "racing writers of one key leave one whole value, and a reader never sees a mixture"(storage, store) {
    const values = Array.from({ length: 5 }, (_, seed) => noise(seed, MB + seed));
    await storage.put("raced", noise(9, MB));
    let racing = true;
    const writers = Promise.all(values.map(async (bytes) => (await store.open()).put("raced", bytes))).finally(() => {
      racing = false;
    });
    const read = async (): Promise<void> => {
      const allowed = [noise(9, MB), ...values];
      for (; racing; await nextTurn()) await assertHolds(storage, "raced", ...allowed);
    };
    await Promise.all([writers, read()]);
    await assertHolds(storage, "raced", ...values);
    assert.deepEqual(await keysOf(storage, ""), ["raced"]);
  },

  async "an interrupted write leaves the old value or the new one, and no stray key"(storage, store) {
    const [before, after] = [noise(1, 100), noise(2, 8 * MB)];
    for (const delay of [0, 2, 10, 30, 80]) {
      const key = `a/${delay}`;
      const writer = await store.open();
      await writer.put(key, before);
      const write = Promise.allSettled([writer.put(key, after)]);
      await sleep(delay);
      await writer.close();
      const [{ status }] = await write;
      await assertHolds(storage, key, ...(status === "fulfilled" ? [after] : [before, after]));
    }
    assert.deepEqual(await keysOf(storage, ""), ["a/0", "a/10", "a/2", "a/30", "a/80"]);
  },

  async "unreachable is not absent: every call fails, and works again once the store is back"(storage, store) {
    await storage.put("a/kept", noise(1, 8));
    await store.disconnect();
    await Promise.all([assertAllFail(() => storage), assertAllFail(() => store.open())]);
    await store.reconnect();
    await assertHolds(storage, "a/kept", noise(1, 8));
  },

  async "a key that would leave the store is refused"(storage) {
    for (const key of [
      "",
      "..",
      "../x",
      "a/../../x",
      "/x",
      "a//x",
      "a/",
      "./x",
      "..\\x",
      "C:/x",
      "a b",
      "a\0",
      "a\n",
    ]) {
      const message = `${JSON.stringify(key)} must be refused`;
      await assert.rejects(async () => storage.put(key, noise(1, 4)), Error, message);
      await assert.rejects(async () => storage.get(key), Error, message);
      await assert.rejects(async () => storage.delete(key), Error, message);
    }
    for (const prefix of ["..", "../", "/", "a/../../", "*"]) await assert.rejects(keysOf(storage, prefix), Error);
    assert.deepEqual(await keysOf(storage, ""), []);
  },

  async "a closed adapter fails its calls, and can be closed again"(storage) {
    await storage.put("a/kept", noise(1, 8));
    await storage.close();
    await assertAllFail(() => storage);
    await storage.close();
  },
};

/** Registers the tests that every storage adapter must pass. */
export function testStorage(test: TestFunction, createStore: () => TestStore | Promise<TestStore>): void {
  for (const [name, check] of Object.entries(CHECKS)) {
    test(name, async () => {
      const store = await createStore();
      const opened: StorageAdapter[] = [];
      const open = async (): Promise<StorageAdapter> => {
        const storage = await store.open();
        opened.push(storage);
        return storage;
      };
      try {
        await check(await open(), { open, disconnect: () => store.disconnect(), reconnect: () => store.reconnect() });
      } finally {
        await Promise.all(opened.map((storage) => storage.close()));
        await store.dispose?.();
      }
    });
  }
}
