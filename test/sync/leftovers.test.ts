import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";

const LEFTOVERS = [
  "TODO.md.orig",
  "TODO.md.rej",
  "TODO.md.bak",
  "TODO.md.save.1",
  "TODO.md.r42",
  "TODO.md___jb_old___",
  "TODO_BACKUP_4121.md",
  "TODO.md.LOCAL.4121.md",
  "TODO (Ana's conflicted copy 2026-03-05).md",
  "TODO.sync-conflict-20260305-101500-ABCDEFG.md",
  "TODO_conflict-20260305-101500.md",
  "TODO (SFConflict ana 2026-03-05).md",
  "TODO-DESKTOP-4F7K2.md",
  "TODO-Ana’s MacBook Pro.md",
  "topics/api (1).md",
  "topics/api 2.md",
  "topics/api copy.md",
  "topics/api - Copy (2).md",
  "topics/Copy of api.md",
  "private 2/MEMORY.md",
];
const MEMORY = ["TODO.md", "topics/api.md", "topics/api-v2.md", "topics/Phase 2.md", "topics/merge-conflict.md"];
const holding = (paths, text) => Object.fromEntries(paths.map((path) => [`.cpr/${path}`, text]));

test("copies left by editors, merge tools and sync clients stay here, unread and named", async () => {
  const box = sandbox();
  const left = holding([...LEFTOVERS, "MEMORY.md~", "TODO.md.~1~"], "- Zebra\n");
  const ana = box.machine().project({ ...left, ...holding([...MEMORY, "private/MEMORY.md"], "- Kept\n") });
  expect((await ana.run(["status"])).stdout).toContain("MEMORY.md~ is held back");
  expect((await ana.run(["search", "zebra"])).stdout).not.toContain("Zebra");
  expect(await ana.cpr("resume")).not.toContain("api (1)");
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  const { held } = (await ana.json("sync")).spaces[0];
  expect(held.map(({ path }) => path).sort()).toEqual(LEFTOVERS.map((path) => `.cpr/${path}`).sort());
  expect(ana.snapshot()).toMatchObject(left);

  const ben = box.machine("ben", "desk").project({}, JSON.parse(ana.read(".cprrc")));
  await ben.cpr("sync");
  expect(Object.keys(ben.snapshot(".cpr")).sort()).toEqual([".gitignore", ...MEMORY].sort());
});

test("a copy that is in your own history already stays out of the team's, and a purge reaches it", async () => {
  const box = sandbox();
  const ana = box.machine().project({ ".cpr/topics/api 2.md": "- Zebra crossing\n" });
  await ana.cpr("sync");
  ana.write({ ".cpr/topics/api.md": "- Kept\n" });
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  const ben = box.machine("ben", "desk").project({}, JSON.parse(ana.read(".cprrc")));
  await ben.cpr("sync");
  expect(Object.keys(ben.snapshot(".cpr/topics"))).toEqual(["api.md"]);
  await ana.run(["purge", "Zebra", "--yes"]);
  expect(ana.read(".cpr/topics/api 2.md")).toBe("- [purged] crossing\n");
});
