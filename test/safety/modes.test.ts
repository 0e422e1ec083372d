import { chmodSync, mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, sandbox } from "../support/setup.ts";

const modeOf = (path) => statSync(path).mode & 0o777;
const within = (path) => [path, ...readdirSync(path, { recursive: true }).map((name) => join(path, name))];
const openAmong = (paths) => paths.filter((path) => modeOf(path) & 0o077);
const privateFolders = (shop) => [
  shop.path(".cpr/private"),
  shop.path(".cpr/.state"),
  ...["user", "store", "state"].map((name) => shop.machine.home.path("cpr", name)),
];

describe.skipIf(process.platform === "win32")("other users of the machine", () => {
  test("cannot read private memory, its history or the store", async () => {
    const shop = sandbox().machine().repository();
    await shop.cpr("init", "--yes");
    await shop.cpr("remember", "--private", "Okapi");
    await shop.cpr("sync");
    await shop.cpr("search", "Okapi");
    await shop.hook("SessionStart", { source: "startup" });
    await shop.idle();
    expect(openAmong(privateFolders(shop).flatMap(within))).toEqual([]);
    expect(modeOf(shop.path(".cpr/MEMORY.md"))).toBe(0o666 & ~process.umask());
  });

  test("cannot read what arrives by sync, or one's own remote", async () => {
    const box = sandbox();
    const [laptop, desk] = [box.machine(), box.machine("ana", "desk")].map((machine) => machine.project());
    await laptop.cpr("remember", "--private", "Okapi");
    await laptop.cpr("remote", "set", box.path("remote"));
    chmodSync(box.path("remote/projects"), 0o755);
    await desk.cpr("remote", "set", box.path("remote"));
    expect(desk.read(".cpr/private/MEMORY.md")).toContain("Okapi");
    expect(openAmong([...within(desk.path(".cpr/private")), ...within(box.path("remote/projects"))])).toEqual([]);
  });

  test("cannot read a key that is saved in an existing config", async () => {
    const shop = project();
    const config = shop.machine.home.write({ "cpr/config.json": {} }).path("cpr/config.json");
    chmodSync(config, 0o644);
    expect((await shop.run(["key", "set"], { input: await shop.cpr("key", "new") })).code).toBe(0);
    expect(modeOf(config)).toBe(0o600);
  });

  test("lose their access to an existing install at its next hook", async () => {
    const shop = project();
    const { home } = shop.machine;
    home.write({ "cpr/config.json": {}, "cpr/user/PROFILE.md": "- Okapi\n" });
    await shop.cpr("remember", "--private", "Okapi");
    await shop.cpr("sync");
    const all = [home.path("cpr/config.json"), ...privateFolders(shop).flatMap(within)];
    for (const path of all) chmodSync(path, statSync(path).isDirectory() ? 0o755 : 0o644);
    await shop.hook("SessionStart", { source: "startup" });
    expect(openAmong(all)).toEqual([]);
  });

  test("keep their access to a shared file, through an edit and a sync", async () => {
    const machine = sandbox().machine();
    const shop = machine.project({ ".cpr/MEMORY.md": "# Memory\n" });
    const clone = machine.project({}, { project: "shop" }, "clone");
    chmodSync(shop.path(".cpr/MEMORY.md"), 0o664);
    await shop.cpr("remember", "Port 5432");
    await shop.cpr("sync");
    await clone.cpr("remember", "Tabs are out");
    await clone.cpr("sync");
    await shop.cpr("sync");
    expect(shop.read(".cpr/MEMORY.md")).toContain("Tabs are out");
    expect(modeOf(shop.path(".cpr/MEMORY.md"))).toBe(0o664);
  });
});

describe("after a kill", () => {
  test("a lock that holds a file is taken over, and the half-written files go", async () => {
    const left = [".cpr/.TODO.md.k3j9.tmp", ".cpr/private/raw/a/.1.md.k3j9.cpr.tmp"];
    const shop = project(Object.fromEntries(left.map((name) => [name, "half"])));
    mkdirSync(shop.path(".cpr/.state/write.lock"));
    shop.write({ ".cpr/.state/write.lock/.DS_Store": "" });
    utimesSync(shop.path(".cpr/.state/write.lock"), 0, 0);
    await shop.cpr("remember", "Port 5432");
    expect([...left, ".cpr/.state/write.lock"].filter((name) => shop.exists(name))).toEqual([]);
  });

  test("the next write in a folder deletes an old half-written file, but no live one and no other program's", async () => {
    const [old, live, foreign] = [".a.json.k3j9.cpr.tmp", ".b.json.k3j9.cpr.tmp", ".draft.k3j9.tmp"];
    const shop = project({ [old]: "half", [live]: "half", [foreign]: "half" });
    for (const name of [old, foreign]) utimesSync(shop.path(name), 0, 0);
    await shop.cpr("export", "-o", "memory.json");
    expect([old, live, foreign].filter((name) => shop.exists(name))).toEqual([live, foreign]);
  });
});
