import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const DERIVED = /(^|\/)(\.state\/|\.gitignore$|INDEX\.md$)/;

describe.each(readdirSync(FIXTURES))("what %s stored", (name) => {
  const stored = new Folder(join(FIXTURES, name));
  const memory = stored.snapshot("memory", DERIVED);

  /** A new machine whose remote is a copy of this stored one, or is empty. */
  function open(remote?: string, env = {}) {
    const box = sandbox();
    const copy = new Folder(box.path("remote"));
    if (remote) cpSync(stored.path(remote), copy.dir, { recursive: true });
    const isTeam = remote === "team";
    const machine = box.machine("ana", "new", isTeam ? env : { CPR_REMOTE: copy.dir, ...env });
    return machine.project({}, isTeam ? { remote: copy.dir } : {});
  }

  async function expectUnderstood(shop) {
    const brief = await shop.cpr("resume", "--full");
    for (const text of ["Prices are whole cents", "Add refunds", "Use Postgres"]) expect(brief).toContain(text);
    expect((await shop.json("status")).conflicts).toHaveLength(1);
    expect(await shop.cpr("search", "walrus")).toContain("walrus operator");
    expect(await shop.cpr("knowledge", "search", "paging")).toContain("Keyset paging");
  }

  async function expectHistory(shop) {
    expect(await shop.cpr("history", "TODO.md", "--diff")).toContain("Not planned yet");
    await shop.cpr("restore", "topics/legacy.md", "--yes");
    expect(shop.read(".cpr/topics/legacy.md")).toContain("The old cart used cookies");
  }

  test.each([undefined, "plain"])("in a folder opens whole, with its history (remote: %s)", async (remote) => {
    const shop = open(remote);
    cpSync(stored.path("memory"), shop.path(".cpr"), { recursive: true });
    cpSync(stored.path("user"), shop.machine.home.path("cpr/user"), { recursive: true });
    await shop.cpr("sync");
    expect(shop.snapshot(".cpr", DERIVED)).toEqual(memory);
    await expectUnderstood(shop);
    expect(await shop.cpr("resume")).toContain("Answer briefly");
    await expectHistory(shop);
  });

  test.each(["plain", "encrypted"])("on a remote, %s, is pulled whole, with its history", async (remote) => {
    const shop = open(remote, remote === "encrypted" ? { CPR_KEY: stored.read("key.txt").trim() } : {});
    await shop.cpr("sync");
    expect(shop.snapshot(".cpr", DERIVED)).toEqual(memory);
    expect(shop.machine.home.snapshot("cpr/user", DERIVED)).toEqual(stored.snapshot("user", DERIVED));
    await expectUnderstood(shop);
    await expectHistory(shop);
  });

  test("on a team's remote is pulled whole", async () => {
    const shop = open("team");
    await shop.cpr("sync");
    const shared = Object.entries(memory).filter(([path]) => !path.startsWith("private/"));
    expect(shop.snapshot(".cpr", DERIVED)).toEqual(Object.fromEntries(shared));
  });

  test("in an export is imported", async () => {
    const shop = open();
    await shop.cpr("import", stored.path("export.json"), "--yes");
    await expectUnderstood(shop);
  });
});

test("format 1 in a git repository of layout 1 is pulled whole", async () => {
  const machine = sandbox().machine();
  const shop = machine.project({}, { remote: `git+file://${machine.path("team.git")}` });
  shop.git("clone", "--mirror", join(import.meta.dirname, "git-layout-1.bundle"), "../team.git");
  await shop.cpr("sync");
  const memory = new Folder(join(FIXTURES, "format-1")).snapshot("memory", DERIVED);
  const shared = Object.entries(memory).filter(([path]) => !path.startsWith("private/"));
  expect(shop.snapshot(".cpr", DERIVED)).toEqual(Object.fromEntries(shared));
});
