import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { partOf } from "../../packages/storage-redis/src/layout.ts";
import { behindProxy, opened, useBackend } from "../support/backends.ts";
import { Folder } from "../support/sandbox.ts";
import { keysOf, type Remote } from "../support/servers.ts";
import { sandbox } from "../support/setup.ts";
import { type Dump, dump, load, withKeys } from "./redis-dump.ts";

const DERIVED = /(^|\/)(\.state\/|\.gitignore$|INDEX\.md$)/;
const layouts = new Folder(join(import.meta.dirname, "redis"));
const stored = new Folder(join(import.meta.dirname, "fixtures/format-1"));
const memory = stored.snapshot("memory", DERIVED);
const x = Buffer.from("x");

const fixture = (name: string): Dump => JSON.parse(layouts.read(name));
const machineOn = ({ url }: Remote, name: string) => sandbox().machine("ana", name, { CPR_REMOTE: url }).project();

/** The objects that the hash of layout 1 still holds. */
async function unmoved(remote: Remote) {
  return Object.keys((await dump(remote)).objects).filter((name) => !/^\.layout$|\/format$/.test(name));
}

/** A put as the release of layout 1 makes it. */
function putAsReleased(remote: Remote, name: string, bytes: Buffer) {
  return withKeys(remote, (client, key) =>
    client.multi().hset(key("objects"), name, bytes).zadd(key("index"), 0, name).exec(),
  );
}

async function contentsOf(remote: Remote) {
  const storage = await opened(remote);
  const read = async (key: string) => [key, Buffer.from(await storage.get(key)).toString()];
  return Object.fromEntries(await Promise.all((await keysOf(storage)).map(read)));
}

/** What a sync does: it lists, and then writes. */
async function listAndPut(remote: Remote, name: string) {
  const storage = await opened(remote);
  await keysOf(storage, "user/heads/");
  await storage.put(name, x);
}

describe.each(["redis", "redis-cluster"] as const)("on %s", (name) => {
  const backend = useBackend(name);

  async function holding(all: Dump) {
    const remote = backend().remote();
    await load(remote, all);
    return remote;
  }

  /** A store of layout 1 that takes many steps to move. */
  async function large() {
    const names = ["user/format", ...Array.from({ length: 2000 }, (_, n) => `user/commits/0/${n}`)];
    const objects = Object.fromEntries(names.map((each) => [each, btoa(each)]));
    return {
      remote: await holding({ objects, index: names }),
      contents: Object.fromEntries(names.map((each) => [each, each])),
    };
  }

  test.each(readdirSync(layouts.dir))(
    "%s is pulled whole without a write, and stays whole when it is written to",
    async (file) => {
      const remote = await holding(fixture(file));
      const [laptop, desktop] = [machineOn(remote, "laptop"), machineOn(remote, "desktop")];
      await laptop.cpr("sync");
      expect(laptop.snapshot(".cpr", DERIVED)).toEqual(memory);
      expect(await dump(remote)).toEqual(fixture(file));

      await laptop.cpr("remember", "Refunds take three days");
      await laptop.cpr("sync");
      expect(await unmoved(remote)).toEqual([]);
      await desktop.cpr("sync");
      expect(desktop.snapshot(".cpr", DERIVED)).toEqual(laptop.snapshot(".cpr", DERIVED));
      expect(desktop.machine.home.snapshot("cpr/user", DERIVED)).toEqual(stored.snapshot("user", DERIVED));
      expect(await desktop.cpr("history", "TODO.md", "--diff")).toContain("Not planned yet");
    },
  );

  test("the release of layout 1 finds a format too new for it in every space, moved or new", async () => {
    const remote = await holding(fixture("layout-1.json"));
    await listAndPut(remote, "projects/new/team/format");
    const formats = Object.entries((await dump(remote)).objects).filter(([key]) => key.endsWith("/format"));
    expect(formats.map(([, text]) => JSON.parse(atob(text)).format)).toEqual([2, 2, 2, 2]);
    expect(JSON.parse((await contentsOf(remote))["user/format"])).toEqual({ format: 1, key: null });
  });

  test("a move that is cut off leaves every object readable, and the next write finishes it", async () => {
    const { remote, contents } = await large();
    const { proxy, ...through } = await behindProxy(remote);
    const storage = await opened(through);
    await keysOf(storage, "user/heads/");
    proxy.cutAfter(60_000, "up", () => storage.close());
    await expect(storage.put("never", x)).rejects.toThrow("the connection is closed");

    const left = (await unmoved(remote)).length;
    expect([left > 0, left < 2000]).toEqual([true, true]);
    expect(await contentsOf(remote)).toEqual(contents);
    await listAndPut(remote, "next");
    expect(await unmoved(remote)).toEqual([]);
    expect(await contentsOf(remote)).toEqual({ ...contents, next: "x" });
  });

  test("machines that move it at once lose none of each other's writes, and bring back nothing deleted", async () => {
    const { remote, contents } = await large();
    const other = await opened(remote);
    const edits = async () => {
      for (let n = 0; n < 150; n += 3) {
        const [replaced, deleted, late] = [`user/commits/0/${n}`, `user/commits/0/${n + 1}`, `user/heads/${n}`];
        await Promise.all([other.put(replaced, x), other.delete(deleted), putAsReleased(remote, late, x)]);
        Object.assign(contents, { [replaced]: "x", [late]: "x" });
        delete contents[deleted];
      }
    };
    await Promise.all([edits(), ...["a", "b", "c"].map((each) => listAndPut(remote, each))]);
    expect(await contentsOf(remote)).toEqual({ ...contents, a: "x", b: "x", c: "x" });
  });

  test("what a sync of the release that was under way writes after the move is read, and moved in turn", async () => {
    const remote = await holding({ objects: { "user/a": btoa("old") }, index: ["user/a"] });
    await listAndPut(remote, "user/format");
    for (const key of ["user/a", "user/format"]) await putAsReleased(remote, key, Buffer.from("late"));
    expect(await contentsOf(remote)).toEqual({ "user/a": "late", "user/format": "late" });
    await listAndPut(remote, "user/b");
    expect(await unmoved(remote)).toEqual([]);
    expect(await contentsOf(remote)).toEqual({ "user/a": "late", "user/format": "late", "user/b": "x" });
  });

  test("an evicted part is reported, deletes nothing, and is filled again", async () => {
    const remote = await holding(fixture("layout-2.json"));
    const [laptop, desktop] = [machineOn(remote, "laptop"), machineOn(remote, "desktop")];
    const checker = machineOn(remote, "checker");
    for (const shop of [laptop, checker]) await shop.cpr("sync");
    const commit = Object.keys(await contentsOf(remote)).find((key) => key.includes("/shared/commits/0/5-"));
    await withKeys(remote, (client, key) => client.del(key(`objects:${partOf(commit)}`)));
    const doctor = async () => (await checker.run(["doctor"])).stdout;
    expect(await doctor()).toContain("lacks 1 version that a new machine would need");
    expect((await desktop.run(["sync"])).stderr).toContain("is incomplete or damaged");
    for (const shop of [laptop, desktop]) {
      await shop.cpr("sync");
      expect(shop.snapshot(".cpr", DERIVED)).toEqual(memory);
    }
    expect(await doctor()).not.toContain("lacks");
  });
});
