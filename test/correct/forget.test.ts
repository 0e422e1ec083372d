import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { syncInTurn, twoMachines } from "../sync/machines.ts";
import { inSeconds, RULE, said } from "./sessions.ts";

const TYPED = {
  ".cpr/MEMORY.md":
    "# Memory\r\n\r\n* Prices are in cents\r\n* The quokka service is slow\r\n  and flaky\r\n* Keep it\r\n",
  ".cpr/TODO.md": "# Tasks\n\n- [ ] Ship it\n  - [ ] Feed the wombat\n  - [ ] Test it\n",
  ".cpr/DECISIONS.log":
    "[2026-01-01 10:00] Adopt the numbat queue\nRationale: it is small\n\n[2026-01-02 10:00] Keep logs\n",
  ".cpr/NOTES.md": "## 2026-03-01\n\n**Blockers**:\n- No bilby access\n- No staging\n",
  ".cpr/topics/api.md": "# API\n\nThe dingo endpoint pages by 50.\n",
  ".cpr/knowledge/failures/db.md":
    '# Failures\n\n### ❌ "Sharding by possum"\n\n**Problem**: hot keys\n\n### ❌ Other\n\n**Problem**: x\n',
  ".cpr/private/scratchpad.md": "# Scratchpad\n\n- Try the echidna flag\n",
};
const WORDS = ["quokka", "wombat", "numbat", "bilby", "dingo", "possum", "echidna"];

test("an entry of any kind is forgotten by its words, and the reply's command puts back the same bytes", async () => {
  const shop = project(TYPED);
  const undos = [];
  for (const word of WORDS) undos.push((await shop.cpr("forget", word)).match(/To undo: cpr (.*)/)[1].split(" "));
  const any = new RegExp(WORDS.join("|"));
  for (const path of Object.keys(TYPED)) expect(shop.read(path)).not.toMatch(any);
  expect(shop.read(".cpr/MEMORY.md")).toBe("# Memory\r\n\r\n* Prices are in cents\r\n* Keep it\r\n");
  expect(await shop.cpr("resume", "--full")).not.toMatch(any);
  expect(JSON.stringify(shop.snapshot(".cpr/vault"))).not.toMatch(any);
  expect((await shop.json("search", WORDS.join(" "))).results).toEqual([]);
  expect((await shop.run(["show", undos[0][2]])).code).toBe(1);
  expect((await shop.json("forget", "--list")).forgotten).toHaveLength(WORDS.length);
  expect((await shop.run(["lint"])).stdout).not.toContain("forgotten.md");

  for (const undo of undos) await shop.cpr(...undo);
  for (const [path, text] of Object.entries(TYPED)) expect(shop.read(path)).toBe(text);
  expect((await shop.json("forget", "--list")).forgotten).toEqual([]);
});

test("words that fit several entries list them and change nothing", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Deploy from main\n", ".cpr/TODO.md": "- [ ] Deploy the worker\n" });
  const { code, stderr } = await shop.run(["forget", "deploy"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/\w{6} {2}fact: Deploy from main\n {2}\w{6} {2}task: Deploy the worker/);
  expect((await shop.run(["forget", " "])).code).toBe(2);
  expect(shop.exists(".cpr/private/forgotten.md")).toBe(false);
  expect(await shop.cpr("todo", "drop", "deploy")).toContain("Dropped task");
  expect(shop.read(".cpr/MEMORY.md")).toBe("- Deploy from main\n");
});

test("a forgotten rule goes with its repeats, survives a new capture, and counts anew when the user says it again", async () => {
  const shop = project();
  await said(shop, 1, RULE);
  await said(shop, 2, "Always use pnpm for installs, never yarn.");
  await said(shop, 3, "Add a footer");
  const lessons = async () => (await shop.cpr("resume", "0")).includes("pnpm");
  expect(await lessons()).toBe(true);
  expect(await shop.json("forget", "pnpm")).toMatchObject({ kind: "lesson", lessons: 1 });
  expect(await lessons()).toBe(false);

  for (const path of [".state", "private/sessions", "private/raw"])
    rmSync(shop.path(".cpr", path), { recursive: true });
  await shop.cpr("trust", "--yes");
  await shop.cpr("capture");
  expect(Object.keys(shop.snapshot(".cpr/private/sessions")).length).toBeGreaterThanOrEqual(3);
  expect(await lessons()).toBe(false);

  await said(shop, 4, RULE, "Done.", inSeconds(5));
  expect(await lessons()).toBe(true);
});

test("forgetting an entry takes the lessons that echo it", async () => {
  const shop = project();
  await said(shop, 1, RULE);
  const { id } = await shop.json("remember", "Always use pnpm for installs, never yarn");
  expect(await shop.json("forget", "pnpm")).toMatchObject({ id, kind: "fact", lessons: 1 });
  expect(await shop.cpr("resume", "0")).not.toContain("pnpm");
});

test("what is forgotten on one machine is forgotten on the other, and can be restored from there", async () => {
  const { laptop, desktop } = twoMachines();
  await said(laptop, 1, RULE);
  const { id } = await laptop.json("remember", "The quokka service is slow");
  await syncInTurn(laptop, desktop);
  await laptop.cpr("forget", id);
  await desktop.cpr("forget", "pnpm");
  await syncInTurn(laptop, desktop, laptop);
  for (const shop of [laptop, desktop]) expect(await shop.cpr("resume", "0")).not.toMatch(/pnpm|quokka/);
  await desktop.cpr("forget", "--undo", id);
  await syncInTurn(desktop, laptop, desktop);
  for (const shop of [laptop, desktop]) expect(shop.read(".cpr/MEMORY.md")).toContain("quokka");
});

test("edit rewords each kind in place, and is undone", async () => {
  const shop = project(TYPED);
  const ids = [];
  for (const word of WORDS) ids.push((await shop.json("edit", word, `New $& words ${ids.length}`)).id);
  const plain = (path) => shop.read(path).replace(/ <!--.*?-->/g, "");
  expect(plain(".cpr/MEMORY.md")).toContain("cents\r\n* New $& words 0\r\n* Keep it");
  expect(plain(".cpr/TODO.md")).toContain("\n  - [ ] New $& words 1\n  - [ ] Test it");
  expect(plain(".cpr/DECISIONS.log")).toContain("[2026-01-01 10:00] New $& words 2\nRationale: it is small");
  expect(plain(".cpr/knowledge/failures/db.md")).toContain('### ❌ "New $& words 5"\n\n**Problem**: hot keys');
  expect(await shop.cpr("show", ids[3])).toContain("New $& words 3");
  for (const id of ids) await shop.cpr("forget", "--undo", id);
  for (const [path, text] of Object.entries(TYPED)) expect(plain(path)).toBe(text);
});

test("a reworded lesson stays private, and only its new words are briefed", async () => {
  const shop = project();
  await said(shop, 1, RULE);
  const { id, path } = await shop.json("edit", "pnpm", "Use bun everywhere");
  expect(path).toBe(".cpr/private/MEMORY.md");
  const brief = await shop.cpr("resume", "0");
  expect(brief).toContain("bun");
  expect(brief).not.toContain("pnpm");
  await shop.cpr("forget", "--undo", id);
  expect(await shop.cpr("resume", "0")).toMatch(/^(?!.*bun).*pnpm/s);
});

test("a fact that contradicts another names it, and one that supersedes takes its place", async () => {
  const shop = project();
  const { id } = await shop.json("remember", "--private", "--pin", "The API listens on port 3000");
  expect(await shop.cpr("note", "The API listens on port 8080")).toContain(`seems to contradict ${id}`);
  expect((await shop.json("decide", "Prices are stored in cents")).related).toBeUndefined();
  expect((await shop.json("remember", "Prices are always stored in cents")).related).toMatchObject([
    { relation: "repeats", path: ".cpr/DECISIONS.log", text: "Prices are stored in cents" },
  ]);
  expect((await shop.run(["remember", "Lost words", "--supersedes", "nothing like it"])).code).toBe(1);
  expect(shop.read(".cpr/MEMORY.md")).not.toContain("Lost");
  expect(await shop.json("remember", "It is behind a socket", "--supersedes", id)).toMatchObject({
    superseded: { id },
  });
  expect(shop.read(".cpr/private/MEMORY.md")).toMatch(/## Pinned\n\n- It is behind a socket <[^\n]*\n\n## I/);
});

test("an entry with private text is left alone, with the reason", async () => {
  const before = "- Open <private>hidden\n- still hidden</private>\n";
  const shop = project({ ".cpr/MEMORY.md": before });
  expect((await shop.run(["forget", "Open"])).stderr).toContain("MEMORY.md:1 holds a secret or <private> text");
  expect(shop.read(".cpr/MEMORY.md")).toBe(before);
});

test("an entry of any kind that is deleted by hand leaves the brief, and search marks its event", async () => {
  const shop = project();
  const commands = [
    ["remember"],
    ["todo", "add"],
    ["decide"],
    ["note"],
    ["scratch"],
    ["knowledge", "failure", "--problem", "x"],
  ];
  for (const [index, command] of commands.entries()) await shop.cpr(...command, `Mind the ${WORDS[index]}`);
  for (const path of Object.keys(shop.snapshot(".cpr")).filter((each) => !each.includes("events/")))
    shop.write({ [`.cpr/${path}`]: shop.read(`.cpr/${path}`).replace(/.*Mind the.*\n/g, "") });
  expect(await shop.cpr("resume", "--full")).not.toContain("Mind the");
  const { results } = await shop.json("search", "mind");
  expect(results.map(({ mark }) => mark)).toEqual(commands.map(() => "deleted or changed"));
});
