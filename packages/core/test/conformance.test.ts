import { setImmediate as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { testStorage } from "../src/ports/storage/conformance.ts";
import { checkKey, checkPrefix } from "../src/ports/storage/storage.ts";

/** The names of the checks that an adapter in memory fails, given one fault. */
async function failedChecks(fault?: string) {
  const checks: [string, () => Promise<void>][] = [];
  const createStore = () => {
    const objects = new Map<string, Uint8Array>();
    let online = true;
    const open = () => {
      let closed = false;
      const reach = () => {
        if (closed || !online) throw new Error("unreachable");
      };
      return {
        async get(key: string) {
          checkKey(key);
          if (fault === "hides outages" && !online) return undefined;
          reach();
          return objects.get(key);
        },
        async put(key: string, bytes: Uint8Array) {
          checkKey(key);
          reach();
          if (fault === "writes in place") objects.set(key, bytes.slice(0, bytes.length / 2));
          for (let turn = 0; turn < 3; turn++) await pause();
          reach();
          objects.set(key, fault === "stores text" ? Buffer.from(Buffer.from(bytes).toString()) : bytes);
        },
        async *list(prefix: string) {
          checkPrefix(prefix);
          reach();
          yield* [...objects.keys()]
            .filter((key) => key.startsWith(prefix))
            .slice(0, fault === "lists one page" ? 1000 : undefined);
        },
        async delete(key: string) {
          checkKey(key);
          reach();
          objects.delete(key);
        },
        async close() {
          closed = true;
        },
      };
    };
    const set = (value: boolean) => () => {
      online = value;
    };
    return { open, disconnect: set(false), reconnect: set(true) };
  };
  testStorage((name, run) => checks.push([name, run]), createStore);
  const failed: string[] = [];
  for (const [name, run] of checks) await run().catch(() => failed.push(name));
  return failed;
}

test("the conformance suite passes a correct adapter, under any runner", async () => {
  expect(await failedChecks()).toEqual([]);
});

test.each([
  ["hides outages", "unreachable is not absent"],
  ["writes in place", "racing writers of one key"],
  ["stores text", "every byte value"],
  ["lists one page", "over 1,000 keys"],
])("the conformance suite fails an adapter that %s", async (fault, check) => {
  expect(await failedChecks(fault)).toContainEqual(expect.stringContaining(check));
});
