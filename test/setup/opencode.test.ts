import { expect, test } from "vitest";
import { OpenCodeSession } from "../support/opencode-session.ts";
import { runProcess, TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const PLUGIN = ".opencode/plugins/cpr.ts";

function withOpenCode(files: Record<string, unknown> = {}) {
  const machine = sandbox().machine("ana", "laptop", { CLAUDE_CONFIG_DIR: undefined });
  machine.home.write({ ".config/opencode/opencode.json": "{}" });
  return machine.repository(files);
}

test("init finds OpenCode and captures its sessions, and uninstall leaves the user's files as they were", async () => {
  const shop = withOpenCode({ "opencode.jsonc": "// mine\n{}", ".opencode/plugins/mine.js": "" });
  new OpenCodeSession(shop.dir).prompt("Mend the cart").save(shop.machine.home);
  const state = () => [shop.snapshot(".opencode"), shop.read("opencode.jsonc"), shop.read(".git/info/exclude")];
  const before = state();
  await shop.cpr("init");
  expect(shop.exists(PLUGIN)).toBe(true);
  expect(
    (await runProcess(shop.path(".opencode/plugins/cpr/cpr"), ["--version"], { env: { HOME: shop.machine.home.dir } }))
      .stdout,
  ).toMatch(/^\d+\.\d+/);
  expect(shop.exists(".claude")).toBe(false);
  expect(shop.git("status", "--porcelain", "--untracked-files=all")).not.toContain("plugins/cpr");
  expect(await shop.cpr("resume")).toMatch(
    /Mend the cart[\s\S]*opencode --session ses_first|ses_first[\s\S]*Mend the cart/,
  );
  expect((await shop.run(["doctor"])).code).toBe(0);
  await shop.cpr("uninstall");
  expect(state()).toEqual(before);
  expect(shop.exists(".opencode/plugins/cpr")).toBe(false);
});

test("each worktree gets the plugin, and loses it again", async () => {
  const shop = withOpenCode();
  shop.git("commit", "--allow-empty", "--message", "Start");
  shop.git("worktree", "add", "../linked");
  const linked = new TestProject(shop.path("../linked"), shop.machine);
  await shop.cpr("init");
  expect(linked.exists(PLUGIN)).toBe(true);
  await shop.cpr("uninstall");
  expect(linked.exists(".opencode")).toBe(false);
});

test("after a global set-up a project gets no copy of the plugin", async () => {
  const shop = withOpenCode();
  await shop.cpr("init", "--global");
  await shop.cpr("init");
  expect(shop.machine.home.exists(".config/opencode/plugins/cpr.ts")).toBe(true);
  expect(shop.exists(".opencode")).toBe(false);
  await shop.cpr("uninstall", "--global");
  expect(shop.machine.home.snapshot(".config")).toEqual({ "opencode/opencode.json": "{}" });
});

test("a plugin of the user's own with cpr's name stays", async () => {
  const shop = withOpenCode({ [PLUGIN]: "// mine\n" });
  const { stdout, stderr } = await shop.run(["init"]);
  expect(stdout + stderr).toContain("cpr.ts is yours, and stays");
  await shop.cpr("uninstall");
  expect(shop.snapshot(".opencode")).toEqual({ "plugins/cpr.ts": "// mine\n" });
});

test("doctor says when the plugin is out of date or switched off", async () => {
  const shop = withOpenCode();
  await shop.cpr("init");
  expect((await shop.run(["doctor"], { env: { OPENCODE_PURE: "1" } })).stdout).toContain("OPENCODE_PURE keeps");
  shop.write({ [PLUGIN]: `${shop.read(PLUGIN)}// older\n` });
  expect((await shop.run(["doctor"])).stdout).toContain("out of date");
});

test("tokens counts the files that OpenCode loads, and none that a clone names outside itself", async () => {
  const shop = withOpenCode({
    "AGENTS.md": "# Rules\n\n<!-- This is loaded too. -->\n",
    "CLAUDE.md": "# Not read beside AGENTS.md\n",
    "docs/style.md": "# Style\n",
    "opencode.json": { instructions: ["docs/*.md", "~/diary.md", "https://example.com/rules.md"] },
  });
  const { home } = shop.machine;
  home.write({ "diary.md": "Private\n", ".config/opencode/AGENTS.md": "# Mine\n" });
  const { files } = await shop.json("tokens");
  const loaded = files.filter(({ tier }) => tier === "start").map(({ path }) => path);
  expect(loaded.sort()).toEqual([home.path(".config/opencode/AGENTS.md"), "AGENTS.md", "docs/style.md"]);
});

test("after an upgrade the worker brings the plugin up to date", async () => {
  const shop = withOpenCode();
  await shop.cpr("init");
  const current = shop.read(PLUGIN);
  shop.write({ [PLUGIN]: `${current}// older\n` });
  await shop.hook("SessionEnd");
  await shop.idle();
  expect(shop.read(PLUGIN)).toBe(current);
});
