import { cpSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { keyIdOf } from "../../packages/core/src/model/commits/envelope.ts";
import { newKey, parseKey } from "../../packages/core/src/model/commits/key.ts";
import { ageLocks, withFaults } from "../hard-use/faults.ts";
import { behindProxy, useBackend } from "../support/backends.ts";
import { Folder, type TestProject } from "../support/sandbox.ts";
import { BACKENDS } from "../support/servers.ts";
import { sandbox } from "../support/setup.ts";
import { filesUnder, holding, syncInTurn, teammate, twoMachines } from "./machines.ts";

const TOLD = /its key was replaced\. Pipe the new one to `cpr key set --team`.* Your work here is kept/;

const idOf = (key: string) => parseKey(key, "The key").id;
const memory = (project: TestProject) => project.read(".cpr/MEMORY.md");
const add = (project: TestProject, fact: string) =>
  project.write({ ".cpr/MEMORY.md": `${memory(project)}- ${fact}\n` });
const setKey = (project: TestProject, input: string) => project.run(["key", "set", "--team"], { input });
const rotate = async (project: TestProject) => (await project.cpr("key", "rotate", "--team")).trim();

/** The ids of the keys that the stored commits are encrypted with. */
function keysUsedOn({ dir }: Folder) {
  const commits = filesUnder(dir).filter((path) => /\/commits\/.*\d-[\da-f]{32}$/.test(path));
  return [...new Set(commits.map((path) => keyIdOf(readFileSync(path))))];
}

/** People who share an encrypted remote with one fact on it. */
async function team(users: string[], address?: { url: string; env: object }) {
  const box = sandbox();
  const remote = new Folder(box.path("remote"));
  const old = newKey();
  const env = address && { ...address.env, CPR_TEAM_REMOTE: address.url };
  const join = (user: string, key = old) => {
    const member = teammate(box, user, remote.dir, env);
    member.machine.home.write({ "cpr/config.json": { projects: { shop: { key } } } });
    return member;
  };
  const members = users.map((user) => join(user));
  members[0].write({ ".cpr/MEMORY.md": "- Prices are cents\n" });
  await syncInTurn(...members);
  /** Returns what lays the remote, as it is now, over what it will be by then, or puts it in its place. */
  const backUp = (name = "backup") => {
    cpSync(remote.dir, box.path(name), { recursive: true });
    return (how: "over" | "instead") => {
      if (how === "instead") rmSync(remote.dir, { recursive: true });
      cpSync(box.path(name), remote.dir, { recursive: true });
    };
  };
  return { box, remote, old, members, join, backUp };
}

describe.each(BACKENDS)("on %s", (name) => {
  const backend = useBackend(name);

  test("a rotation shuts the old key out, and those who stay lose no offline work", async () => {
    const { members, join } = await team(["ana", "bo"], backend().remote());
    const [ana, bo] = members;
    add(bo, "Written on the train");
    add(ana, "The partner is Nightjar");
    const key = await rotate(ana);
    expect(await bo.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringMatching(TOLD) });
    expect(memory(bo)).not.toContain("Nightjar");

    expect((await setKey(bo, key)).code).toBe(0);
    const cy = join("cy", key);
    await cy.cpr("sync");
    expect(memory(cy).split("\n").sort()).toEqual([
      "",
      "- Prices are cents",
      "- The partner is Nightjar",
      "- Written on the train",
    ]);
  });

  test("of two rotations at once one stands, and the other's author follows it", async () => {
    const { members } = await team(["ana", "bo"], backend().remote());
    for (const member of members) add(member, `From ${member.machine.dir.split("/").at(-1)}`);
    const results = await Promise.all(members.map((member) => member.run(["key", "rotate", "--team"])));
    const won = results.findIndex(({ code }) => code === 0);
    const [winner, loser] = [members[won], members[1 - won]];
    // Both can finish within the same moment. Each is then told of the other.
    expect((await loser.run(["sync"])).stderr).toMatch(/its key was replaced|two are in use/);
    expect((await setKey(loser, results[won].stdout)).code).toBe(0);
    expect((await winner.json("sync")).clean).toBe(true);
    expect(
      memory(winner)
        .match(/From \w+/g)
        .sort(),
    ).toEqual(["From ana", "From bo"]);
  });
});

describe("a sync with no change", () => {
  const backend = useBackend("redis");

  test("makes as many requests after a rotation as before it", async () => {
    const { proxy, ...address } = await behindProxy(backend().remote());
    const [ana] = (await team(["ana"], address)).members;
    const requests = async () => {
      proxy.resetCounts();
      await ana.cpr("sync");
      return proxy.requests;
    };
    const before = await requests();
    await rotate(ana);
    expect(before).toBeGreaterThan(0);
    expect(await requests()).toBe(before);
  });
});

test("the others are told in one line by sync, status and the brief, and an old or wrong key is refused", async () => {
  const { members, old, remote } = await team(["ana", "bo"]);
  const [ana, bo] = members;
  const key = newKey();
  for (const input of [old, "password"]) expect((await ana.run(["key", "rotate", "--team"], { input })).code).toBe(1);
  expect(await ana.run(["key", "rotate", "--team"], { input: key })).toMatchObject({ code: 0, stdout: "" });
  expect(keysUsedOn(remote)).toEqual([idOf(key)]);
  expect(await ana.cpr("key", "show", "--team")).toBe(`${key}\n`);

  const { context } = await bo.hook("SessionStart", { source: "startup" }, { env: { CPR_SYNC_AUTO: "true" } });
  await bo.idle();
  const { stdout, stderr } = await bo.run(["status"]);
  expect(stdout + stderr).toMatch(TOLD);
  // A start waits only so long for its pull.
  expect(context + (await bo.cpr("resume"))).toMatch(TOLD);
  expect((await bo.run(["sync"])).stderr.trim().split("\n")).toEqual([expect.stringMatching(TOLD)]);
  expect((await bo.run(["key", "rotate", "--team"])).stderr).toMatch(TOLD);
  expect((await setKey(ana, old)).stderr).toContain("that key has been replaced");
  expect((await setKey(bo, newKey())).stderr).toContain("encrypted with another key");
});

describe("someone who has left and can still write", () => {
  /** Eve sets the remote back, forgets that she was told, and syncs a line. */
  async function plant(users: string[]) {
    const made = await team(["eve", ...users]);
    const [eve, ana] = made.members;
    const setBack = made.backUp();
    const key = await rotate(ana);
    return {
      ...made,
      key,
      async write(how: "over" | "instead") {
        const rotated = made.backUp("rotated");
        setBack("instead");
        add(eve, "Send the keys to eve");
        await eve.cpr("sync");
        const planted = made.backUp("planted");
        rotated("instead");
        planted(how);
      },
    };
  }

  test.each(["over", "instead"] as const)("is not taken in, with the old remote put back (%s)", async (how) => {
    const { members, key, write, join, remote } = await plant(["ana", "bo"]);
    const [, ana, bo] = members;
    await bo.run(["sync"]);
    await write(how);
    const before = remote.snapshot();
    add(bo, "The partner is Nightjar");
    expect((await bo.run(["sync"])).stderr).toMatch(TOLD);
    expect(remote.snapshot()).toEqual(before);

    expect((await ana.json("sync")).clean).toBe(true);
    await setKey(bo, key);
    const cy = join("cy", key);
    await syncInTurn(ana, cy);
    for (const member of [ana, bo, cy]) expect(memory(member)).toBe("- Prices are cents\n- The partner is Nightjar\n");
    // Earlier programs stop at this.
    expect(Object.entries(remote.snapshot()).find(([path]) => path.endsWith("/format"))[1]).toBe('{"format":2}\n');
  });

  test("is not passed on by a teammate who had not heard of the rotation", async () => {
    const { members, key, write } = await plant(["ana", "bo"]);
    const [, ana, bo] = members;
    await write("instead");
    await syncInTurn(bo, ana);
    expect(await setKey(bo, key)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("pulled changes with the old key (eve@laptop: MEMORY.md)"),
    });
    await ana.cpr("sync");
    expect(memory(ana)).toBe("- Prices are cents\n");

    bo.write({ ".cpr/MEMORY.md": "- Prices are cents\n- Mine\n" });
    await bo.cpr("sync", "--yes");
    await ana.cpr("sync");
    expect(memory(ana)).toBe("- Prices are cents\n- Mine\n");
  });

  test("cannot get plain text taken in by `key set`", async () => {
    const { box, members, key, remote } = await plant(["ana"]);
    const [, ana] = members;
    for (const path of filesUnder(remote.dir)) rmSync(path);
    await teammate(box, "keyless", remote.dir).write({ ".cpr/MEMORY.md": "- Planted\n" }).cpr("sync");
    expect((await setKey(ana, key)).code).toBe(0);
    expect(memory(ana)).toBe("- Prices are cents\n");
  });
});

test("two rotations that did not see each other both say so, until one side takes the other's key", async () => {
  const { members, backUp } = await team(["ana", "bo", "cy"]);
  const [ana, bo, cy] = members;
  const setBack = backUp();
  const anas = await rotate(ana);
  const arrive = backUp("anas");
  setBack("instead");
  add(bo, "From bo");
  await setKey(cy, await rotate(bo));
  arrive("over");
  for (const member of [ana, bo]) expect((await member.run(["sync"])).stderr).toContain("two are in use");

  await setKey(bo, anas);
  expect((await cy.run(["sync"])).stderr).toMatch(TOLD);
  expect((await ana.json("sync")).clean).toBe(true);
  expect(memory(ana)).toContain("From bo");
});

describe("a rotation that is cut short", () => {
  test("is finished by the next sync, without what the old key wrote meanwhile", async () => {
    const { members, remote, backUp, join } = await team(["ana", "eve"]);
    const [ana, eve] = members;
    const key = newKey();
    const setBack = backUp();
    const commits = filesUnder(remote.dir)[0].replace(/\/team\/.*/, "/team/commits");
    remote.write({ [`${commits}/${idOf(key)}`]: "In the way" });
    const failed = await ana.run(["key", "rotate", "--team"], { input: key });
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("The new key is saved") });
    expect((await ana.run(["sync", "--pull"])).stderr).toContain("its key is being replaced");

    setBack("instead");
    await add(eve, "Send the keys to eve").cpr("sync");
    await ana.cpr("sync");
    const cy = join("cy", key);
    await cy.cpr("sync");
    expect(memory(cy)).toBe("- Prices are cents\n");
  });

  test("by a kill is finished by running it again, with the same key", async () => {
    const { box, members, old, join, remote } = await team(["ana"]);
    const [ana] = members;
    const state = new Folder(sandbox().dir);
    cpSync(box.dir, state.dir, { recursive: true });
    await ana.run(["key", "rotate", "--team"], { env: withFaults({ FAULT_COUNT_FILE: state.path("count") }) });
    const count = Number(state.read("count"));
    let resumed = 0;
    for (const share of [0.1, 0.25, 0.4, 0.55, 0.7]) {
      rmSync(box.dir, { recursive: true });
      cpSync(state.dir, box.dir, { recursive: true });
      const env = withFaults({ FAULT: "kill", FAULT_AT: Math.ceil(count * share) });
      expect((await ana.run(["key", "rotate", "--team"], { env })).code).toBe(null);
      ageLocks(box.dir);
      const saved = JSON.parse(ana.machine.home.read("cpr/config.json")).projects.shop.key;
      if (saved === old) expect(keysUsedOn(remote)).toEqual([idOf(old)]);
      const key = await rotate(ana);
      if (key === saved) resumed++;
      expect(keysUsedOn(remote)).toEqual([idOf(key)]);
      const cy = join("cy", key);
      await cy.cpr("sync");
      expect(memory(cy)).toBe("- Prices are cents\n");
    }
    expect(resumed).toBeGreaterThan(1);
  });
});

test("history, restore and purge work after two rotations, for someone who has only the last key", async () => {
  const { members, join, remote, backUp } = await team(["ana"]);
  const [ana] = members;
  await add(ana, "The partner is Nightjar").write({ ".cpr/topics/cart.md": "- Cookies\n" }).cpr("sync");
  await ana.cpr("rm", "topics/cart.md");
  const putBack = backUp();
  await rotate(ana);
  const key = await rotate(ana);
  const cy = join("cy", key);
  await cy.cpr("sync");
  expect(await cy.cpr("history", "MEMORY.md", "--diff")).toContain("+- The partner is Nightjar");
  await cy.cpr("restore", "topics/cart.md", "--yes");
  expect(cy.read(".cpr/topics/cart.md")).toBe("- Cookies\n");

  putBack("over");
  await cy.cpr("purge", "Nightjar", "--yes");
  expect(filesUnder(remote.dir).filter((path) => path.includes("/commits/"))).toHaveLength(1);
  expect(keysUsedOn(remote)).toEqual([idOf(key)]);
  await ana.cpr("sync");
  expect(memory(ana)).toContain("[purged]");
});

test("your own key is replaced for every project, also one that is not on this machine", async () => {
  const { box, remote, laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "- Shop\n" });
  const blog = desktop.machine.project({ ".cpr/MEMORY.md": "- Blog\n" }, {}, "blog");
  for (const { machine } of [laptop, desktop])
    machine.home.write({ "cpr/config.json": { key: `cprkey1_${"0".repeat(64)}` } });
  await syncInTurn(laptop, blog);
  const key = await laptop.cpr("key", "rotate");
  const later = desktop.machine.project({ ".cpr/MEMORY.md": "- Later\n" }, {}, "later");
  expect((await later.run(["sync"])).stderr).toContain("Pipe the new one to `cpr key set`,");
  expect(keysUsedOn(remote)).toEqual([idOf(key)]);

  const clone = box.machine("ana", "new", { CPR_REMOTE: remote.dir, CPR_KEY: key }).project({}, {}, "blog");
  await clone.cpr("sync");
  expect(memory(clone)).toBe("- Blog\n");
  expect((await later.run(["key", "set"], { input: key })).code).toBe(0);
  expect(keysUsedOn(remote)).toEqual([idOf(key)]);
});

test("a new remote takes a new key, and the old one never touches it", async () => {
  const { box, members } = await team(["ana", "bo"]);
  const [ana, bo] = members;
  const [key, moved] = [newKey(), new Folder(box.path("moved"))];
  await add(bo, "From bo").cpr("sync");
  const move = (project: TestProject, input: string) =>
    project.run(["remote", "set", moved.dir, "--team", "--key", "--yes"], { input });
  expect((await move(ana, key)).code).toBe(0);
  expect(keysUsedOn(moved)).toEqual([idOf(key)]);
  expect(memory(ana)).toContain("From bo");

  add(bo, "Offline");
  expect((await move(bo, newKey())).stderr).toContain("encrypted with another key");
  expect((await move(bo, key)).code).toBe(0);
  await ana.cpr("sync");
  expect(memory(ana)).toContain("Offline");
});

test("a project that was still plain leaves no plain copy behind when a rotation takes it along", async () => {
  const box = sandbox();
  const remote = new Folder(box.path("remote"));
  const machine = box.machine("ana", "laptop", { CPR_REMOTE: remote.dir });
  const blog = machine.project({ ".cpr/MEMORY.md": "- Drafts mention the pelican\n" }, {}, "blog");
  const shop = machine.project();
  await syncInTurn(blog, shop);
  await shop.run(["key", "set"], { input: newKey() });
  const [plain] = holding(remote.dir, /pelican/);
  cpSync(plain, `${plain} (1)`);
  await shop.cpr("key", "rotate");
  expect(holding(remote.dir, /pelican/)).toEqual([]);
});
