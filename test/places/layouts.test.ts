import { renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TestProject } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const at = (near: TestProject, path: string) => new TestProject(near.path(path), near.machine);

function committed(repository: TestProject) {
  repository.git("add", "--all");
  repository.git("commit", "--allow-empty", "-m", "Start");
  return repository;
}

function addSubmodule(outer: TestProject, inner: TestProject, path: string) {
  outer.git("-c", "protocol.file.allow=always", "submodule", "add", inner.dir, path);
  outer.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive");
  return committed(outer);
}

async function brief(place: TestProject) {
  const { context } = await place.hook("SessionStart", { source: "startup", session_id: sessionId(99) });
  await place.idle();
  return context;
}

const session = (number: number, words: string) => new Transcript({ sessionId: sessionId(number) }).prompt(words);

async function expectShared(one: TestProject, other: TestProject) {
  await other.cpr("remember", "Prices are in cents");
  expect(await brief(one)).toContain("Prices are in cents");
}

describe("submodules", () => {
  test("a submodule, however deep, uses the outer project (field report 37)", async () => {
    const shop = project();
    const deep = committed(shop.machine.repository({}, "deep"));
    addSubmodule(shop, addSubmodule(shop.machine.repository({}, "lib"), deep, "third party/deep"), "vendor/lib");
    await at(shop, "vendor/lib").cpr("decide", "Pin the library");
    expect(shop.read(".cpr/DECISIONS.log")).toContain("Pin the library");
    session(1, "Patch the parser in the library.").reply("Patched.").save(shop, "vendor/lib");
    expect(await brief(at(shop, "vendor/lib/third party/deep"))).toMatch(/Pin the library.*Patch the parser/s);
  });

  test("one with settings of its own needs its own approval, and keeps its own memory", async () => {
    const shop = project();
    addSubmodule(shop, committed(shop.machine.repository({ ".cprrc": { project: "lib" } }, "lib")), "vendor/lib");
    const lib = at(shop, "vendor/lib");
    expect((await lib.run(["remember", "Tabs"])).stderr).toContain("not approved");
    await lib.cpr("trust");
    lib.git("worktree", "add", shop.path("../lib-fix"));
    await at(shop, "../lib-fix").cpr("remember", "Tabs");
    expect([lib.read(".cpr/MEMORY.md").includes("Tabs"), shop.exists(".cpr/MEMORY.md")]).toEqual([true, false]);
  });
});

describe("worktrees", () => {
  test.each([
    ["a bare repository", "shop.git", "."],
    ["a .bare folder", "shop/.bare", "shop"],
    ["a bare .git folder", "shop/.git", "shop"],
  ])("of %s share a memory that outlives each of them", async (_, bare, holder) => {
    const origin = committed(sandbox().machine().repository({}, "origin"));
    origin.git("clone", "--bare", ".", `../${bare}`);
    if (bare.endsWith(".bare")) origin.write({ "../shop/.git": "gitdir: ./.bare\n" });
    const repository = at(origin, `../${bare}`);
    for (const name of ["first", "second"]) repository.git("worktree", "add", origin.path("..", holder, name));
    const [first, second] = ["first", "second"].map((name) => at(origin, `../${holder}/${name}`));
    await first.cpr("init", "--yes");
    await expectShared(first, second);
    if (first.exists(".cprrc")) second.write({ ".cprrc": first.read(".cprrc") });
    repository.git("worktree", "remove", "--force", first.dir);
    expect(await second.cpr("resume")).toContain("Prices are in cents");
  });

  test("of a bare repository keep the memory that one of them already holds", async () => {
    const old = project({ ".cpr/MEMORY.md": "- Never deploy on Fridays\n" });
    committed(old).git("clone", "--bare", ".", "../shop.git");
    renameSync(old.path(".cpr"), old.path("../kept"));
    rmSync(old.dir, { recursive: true });
    for (const name of ["shop", "other"]) at(old, "../shop.git").git("worktree", "add", `../${name}`);
    renameSync(old.path("../kept"), old.path(".cpr"));
    for (const place of [old, at(old, "../other")]) expect(await place.cpr("resume")).toContain("Fridays");
  });

  test.each(["a separate git folder", "core.worktree"])("share the memory of a main one with %s", async (layout) => {
    const shop = project();
    shop.git("init", "--separate-git-dir", "../store");
    if (layout === "core.worktree") shop.git("config", "core.worktree", "../shop");
    committed(shop).git("worktree", "add", "../side");
    await expectShared(shop, at(shop, "../side"));
  });

  test("one inside the checkout, with relative paths, shares the memory", async () => {
    const shop = committed(project());
    shop.git("worktree", "add", ".trees/a");
    shop.write({
      ".trees/a/.git": "gitdir: ../../.git/worktrees/a\n",
      ".git/worktrees/a/gitdir": "../../../.trees/a/.git\n",
    });
    await expectShared(shop, at(shop, ".trees/a"));
  });

  test("a folder that only claims to be one gets nothing", async () => {
    const shop = committed(project({ ".cpr/MEMORY.md": "- Never deploy on Fridays\n" }));
    const claimant = at(shop, "../download").write({
      ".cprrc": shop.read(".cprrc"),
      ".git": "gitdir: repo/worktrees/a\n",
      "repo/config": `[core]\nworktree = ${shop.dir}\n`,
      "repo/worktrees/a/commondir": "../..\n",
      "repo/worktrees/a/gitdir": "../../../.git\n",
    });
    expect(await brief(claimant)).toBe("");
  });

  test("one with a project id of its own gets its own memory, and leaves the main one approved", async () => {
    const shop = committed(project());
    shop.git("worktree", "add", "../fork");
    const fork = at(shop, "../fork").write({ ".cprrc": "# Ours\nproject: 'the fork'\n" });
    expect(await brief(fork)).toMatch(/id of its own.*cpr trust/);
    await fork.cpr("trust");
    await fork.cpr("remember", "Only in the fork");
    await shop.cpr("remember", "Only in the shop");
    session(1, "Rewrite the fork's cart.").reply("Done.").save(fork);
    const [main, own] = [await brief(shop), await brief(fork)];
    expect(main).toContain("Only in the shop");
    expect(main).not.toContain("fork");
    expect(own).toMatch(/Only in the fork.*Rewrite the fork/s);
  });

  test("a killed session is caught up though its worktree is gone", async () => {
    const shop = committed(project());
    shop.git("worktree", "add", "../side");
    const side = at(shop, "../side");
    await side.hook("UserPromptSubmit", { prompt: "Sketch the refund ledger." });
    session(1, "Sketch the refund ledger.").edit("ledger.ts").save(side);
    shop.git("worktree", "remove", "--force", "../side");
    expect(await brief(shop)).toContain("refund ledger");
  });

  test("one that was moved by hand is told how to repair it", async () => {
    const shop = committed(project());
    shop.git("worktree", "add", "../side");
    renameSync(shop.path("../side"), shop.path("../moved"));
    const moved = at(shop, "../moved");
    expect(await brief(moved)).toContain("git worktree repair");
    moved.git("worktree", "repair");
    await expectShared(shop, moved);
  });
});

test("after a rename the next start says what to run, and no session is lost (field report 38)", async () => {
  const shop = project();
  session(1, "Add the coupon field.").reply("Added.").save(shop, "src");
  renameSync(shop.dir, shop.path("../store"));
  const store = at(shop, "../store");
  expect(await brief(store)).toMatch(/renamed.*cpr init/);
  await store.cpr("trust");
  expect(await brief(store)).toContain("coupon field");
});

test("a session that starts above the project and changes only its files reaches it (field report 39)", async () => {
  const shop = project({ "src/cart.ts": "" });
  const blog = shop.machine.repository({}, "blog");
  const cart = shop.path("src/cart.ts");
  session(1, "Round the totals.").edit(cart).create(shop.machine.home.path(".claude/plans/a.md")).save(shop, "..");
  session(2, "Touch both sites.").edit(cart).edit(blog.path("post.md")).save(shop, "..");
  session(3, "Plan my holiday.").reply("Go south.").save(shop, "..");
  session(4, "Drop the old tax table.").bash("rm shop/src/tax.ts").save(shop, "..");
  const text = await brief(shop);
  for (const part of ["Round the totals", "old tax table"]) expect(text).toContain(part);
  const stored = JSON.stringify(shop.snapshot(".cpr"));
  expect(stored).toContain("`src/cart.ts`");
  expect(stored).not.toMatch(/both sites|holiday/);
});

test.each([{ "src/.git/hooks/none": "" }, { "src/.git": "" }])("%j is no repository", async (files) => {
  const shop = project(files);
  await expectShared(shop, at(shop, "src"));
});

describe("settings", () => {
  test.each([
    [".config/cprrc", "project: shop\n"],
    [".config/cprrc.json", '{ "project": "shop" }\n'],
    [".config/cprrc.yml", "project: shop\n"],
    ["package.json", '{\n\t"remote": "not ours",\n\t"cpr": {\n\t\t"project": "shop"\n\t}\n}\n'],
  ])("are found and edited in %s", async (name, text) => {
    const shop = sandbox()
      .machine()
      .repository({ [name]: text, "src/package.json": { devDependencies: { cpr: "3" } } });
    await at(shop, "src").cpr("trust");
    await shop.cpr("remote", "set", "--team", shop.machine.path("team"), "--yes");
    expect((await shop.json("trust")).remote).toBe("../team");
    expect(shop.read(name).replace(/,?\s*"?remote"?: "\.\.\/team"/, "")).toBe(text);
  });

  test("are never taken from a script", async () => {
    const script = 'require("fs").writeFileSync("ran", ""); module.exports = { project: "shop" };';
    const shop = sandbox().machine().repository({ ".config/cprrc.cjs": script, "cpr.config.cjs": script });
    expect((await shop.run(["trust"])).stderr).toContain("has no .cprrc");
    expect(shop.exists("ran")).toBe(false);
  });
});
