import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const ROTATED = join(import.meta.dirname, "rotated/fixtures");
const DERIVED = /(^|\/)(\.state\/|\.gitignore$|INDEX\.md$)/;
const first = new Folder(join(import.meta.dirname, "fixtures/format-1"));

/** Returns what makes a new machine with a key, whose remote is one copy of this stored one. */
function machinesOn(stored: string) {
  const box = sandbox();
  cpSync(stored, box.path("remote"), { recursive: true });
  return (name: string, key: string) => {
    const machine = box.machine("ana", name, { CPR_REMOTE: box.path("remote") });
    machine.home.write({ "cpr/config.json": { key: key.trim() } });
    return machine.project();
  };
}

async function expectWhole(on: ReturnType<typeof machinesOn>, key: string) {
  const shop = on("new", key);
  await shop.cpr("sync");
  expect(shop.snapshot(".cpr", DERIVED)).toEqual(first.snapshot("memory", DERIVED));
  expect(shop.machine.home.snapshot("cpr/user", DERIVED)).toEqual(first.snapshot("user", DERIVED));
  await shop.cpr("restore", "topics/legacy.md", "--yes");
  expect(shop.read(".cpr/topics/legacy.md")).toContain("The old cart used cookies");
  expect((await on("lost", first.read("key.txt")).run(["sync"])).stderr).toContain("its key was replaced");
}

test("format 1's encrypted remote is rotated whole, by a machine that has never pulled it", async () => {
  const on = machinesOn(first.path("encrypted"));
  await expectWhole(on, await on("laptop", first.read("key.txt")).cpr("key", "rotate"));
});

test.each(readdirSync(ROTATED))("a remote that was rotated in %s is pulled whole, with its history", async (name) => {
  const stored = new Folder(join(ROTATED, name));
  await expectWhole(machinesOn(stored.path("remote")), stored.read("key.txt"));
});
