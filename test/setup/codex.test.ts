import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { codexId, Rollout } from "../support/codex-rollout.ts";
import { TestProject } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";

function repository(files = {}) {
  const machine = sandbox().machine("ana", "laptop", { CLAUDE_CONFIG_DIR: undefined });
  machine.home.write({ ".codex/config.toml": "# Mine\n" });
  return machine.repository(files);
}

const said = ({ stdout, stderr }) => stdout + stderr;

async function hook(shop: TestProject, hook_event_name: string, fields = {}, env = {}) {
  const input = JSON.stringify({ session_id: codexId(9), cwd: shop.dir, hook_event_name, ...fields });
  const { stdout } = await shop.run(["hook", "codex"], { input, env });
  return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

test("init finds Codex, captures this project's sessions, and leaves the approvals to the user", async () => {
  const shop = repository();
  const { home } = shop.machine;
  new Rollout(shop.dir).prompt("Fix the totals").reply("Done.").save(home.path(".codex"));
  new Rollout("/elsewhere", { id: codexId(2) }).prompt("Another project's work").save(home.path(".codex"));

  const init = said(await shop.run(["init"]));
  expect(init).toMatch(/trust the folder.*\n.*\/hooks/);
  expect(home.snapshot(".codex")["config.toml"]).toBe("# Mine\n");
  expect(shop.git("status", "--porcelain")).toBe("?? .cprrc\n");
  const brief = await shop.cpr("resume");
  expect(brief).toContain("Fix the totals");
  expect(brief).not.toContain("Another project");
  const doctor = await shop.run(["doctor"]);
  expect([doctor.code, said(doctor)]).toEqual([1, expect.stringContaining("/hooks")]);

  await shop.cpr("uninstall");
  expect(shop.exists(".codex")).toBe(false);
});

test("doctor says when the latest session holds only records that cpr does not know", async () => {
  const shop = project();
  const session = new Rollout(shop.dir).item("Utterance").item("Utterance");
  session.save(shop.machine.home.path(".codex"));
  expect(said(await shop.run(["doctor"]))).toMatch(
    /Codex's latest session gives cpr nothing to save: it has 2 records/,
  );
  const path = session.prompt("Fix the totals").save(shop.machine.home.path(".codex"));
  expect(said(await shop.run(["doctor"]))).not.toContain("nothing to save");
  expect(await shop.run(["capture", path])).toMatchObject({
    code: 0,
    stderr: "",
    stdout: expect.stringContaining("Captured 1"),
  });
});

test("a file that git tracks gets no path of this machine", async () => {
  const shop = repository({ ".codex/config.toml": 'model = "ours"\n' });
  shop.git("add", ".");
  expect(said(await shop.run(["init"]))).toMatch(/Git tracks .*config\.toml.*no MCP server.*--global/);
  expect(shop.read(".codex/config.toml")).toBe('model = "ours"\n');
});

test.each([
  ["model = \n", "is not valid TOML at line 1"],
  ['mcp_servers = { docs = { command = "docs" } }\n', "Write each server as a table"],
])("settings that cannot be edited stop init before it writes: %j", async (text, message) => {
  const shop = repository({ ".codex/config.toml": text });
  expect(await shop.run(["init"])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(shop.snapshot()).toEqual({ ".codex/config.toml": text });
});

test("outside git the user's settings stand in for subfolders, until the last such project goes", async () => {
  const shop = repository();
  const { machine } = shop;
  const own = machine.home.snapshot(".codex");
  const [notes, drafts] = ["notes", "drafts"].map((name) => new TestProject(machine.path(name), machine));
  await notes.cpr("init");
  machine.home.write({ ".codex/hooks.json": {} });
  expect(said(await notes.run(["doctor"]))).toMatch(/error .*outside git.*subfolder/);
  rmSync(machine.home.path(".codex/hooks.json"));
  for (const each of [notes, drafts, shop]) await each.cpr("init");
  expect(machine.home.read(".codex/config.toml")).toMatch(/^(?!.*trust).*mcp_servers\.cpr/s);
  for (const each of [notes, shop]) {
    expect(each.exists(".codex/skills/cpr-resume/SKILL.md")).toBe(true);
    expect(said(await each.run(["doctor"]))).not.toMatch(/subfolder|skills twice|out of date/);
  }
  await notes.cpr("uninstall");
  expect(machine.home.read(".codex/hooks.json")).toContain("hook codex");
  await drafts.cpr("uninstall");
  expect(machine.home.snapshot(".codex")).toEqual(own);
});

test("a worktree is told that it needs its own init, and uninstall clears them all", async () => {
  const shop = repository();
  await shop.cpr("init");
  shop.git("add", ".");
  shop.git("commit", "-qm", "Start");
  shop.git("worktree", "add", "-q", "../side");
  const side = new TestProject(shop.machine.path("side"), shop.machine);
  expect(said(await side.run(["doctor"]))).toContain("no hooks in a worktree");
  await side.cpr("init");
  expect(said(await side.run(["doctor"]))).not.toContain("no hooks in a worktree");
  await shop.cpr("uninstall");
  expect([shop.exists(".codex"), side.exists(".codex")]).toEqual([false, false]);
});

test("the brief is given once though both the user's and the project's hook run, and fits in 10,000 bytes", async () => {
  const facts = Array.from({ length: 300 }, (_, n) => `- 価格${n}は税込みで表示する。端数は切り捨てる。\n`).join("");
  const shop = project({ ".cpr/MEMORY.md": `# Memory\n\n${facts}` }, { resume: { budget: 20_000 } });
  const briefs = await Promise.all(
    [{}, { CODEX_HOOK_SCOPE: "user" }].map((env) => hook(shop, "SessionStart", { source: "startup" }, env)),
  );
  const sizes = briefs.map((brief) => Buffer.byteLength(brief)).sort();
  expect(sizes[0]).toBe(0);
  expect(sizes[1]).toBeGreaterThan(8000);
  expect(sizes[1]).toBeLessThanOrEqual(10_000);
});

test("two compactions in quick succession are each followed by the brief", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Ship on Tuesdays\n" });
  for (const _ of [1, 2]) expect(await hook(shop, "SessionStart", { source: "compact" })).toContain("Tuesdays");
});

test("skills that both the user and a project have are reported, and init leaves the user's", async () => {
  const shop = repository();
  await shop.cpr("init");
  await shop.machine.repository({}, "other").cpr("init", "--global");
  expect(said(await shop.run(["doctor"]))).toContain("skills twice");
  await shop.cpr("init");
  expect(Object.keys(shop.snapshot(".codex"))).toEqual(["config.toml", "hooks.json"]);
  expect(said(await shop.run(["doctor"]))).not.toMatch(/skills twice|out of date/);
});

test("uninstall says when hooks of the user's need approval again", async () => {
  const shop = repository();
  await shop.cpr("init");
  const settings = JSON.parse(shop.read(".codex/hooks.json"));
  settings.hooks.Stop.push({ hooks: [{ type: "command", command: "say done" }] });
  shop.write({ ".codex/hooks.json": settings });
  expect(said(await shop.run(["uninstall"]))).toContain("Trust them again");
});

test("Claude Code's hooks load nothing of Codex's until Codex has a session, and then catch it up", async () => {
  const shop = project();
  const listing = `process.on("exit", () => {
    const loaded = Object.keys(require.cache).filter((path) => path !== __filename);
    console.error(loaded.some((path) => require("fs").readFileSync(path, "utf8").includes("apply_patch")));
  });`;
  const env = { NODE_OPTIONS: `-r ${shop.machine.write({ "listing.cjs": listing }).path("listing.cjs")}` };
  const start = () => shop.hook("SessionStart", { source: "startup" }, { env });
  expect((await start()).stderr).toBe("false\n");
  new Rollout(shop.dir).prompt("Fix the totals").reply("Half done.").save(shop.machine.home.path(".codex"));
  expect(await start()).toMatchObject({ stderr: "true\n", context: expect.stringContaining("Fix the totals") });
  await shop.idle();
});

test("a decision about any file of a patch is recalled, also from a subfolder with the sandbox's empty .git", async () => {
  const shop = project();
  mkdirSync(shop.path("src/.git"), { recursive: true });
  await shop.cpr("decide", "Keep src/money.ts free of floats", "--why", "They round wrongly");
  const command = "*** Begin Patch\n*** Update File: other.ts\n@@\n*** Update File: money.ts\n@@\n*** End Patch";
  const fields = { cwd: shop.path("src"), tool_name: "apply_patch", tool_input: { command } };
  expect(await hook(shop, "PreToolUse", fields)).toContain("free of floats");
});

test("tokens counts the files that Codex loads, and says where it cuts them", async () => {
  const shop = repository({
    "AGENTS.md": "Root rules. @docs/more.md\n",
    "docs/more.md": "Not imported\n",
    "api/AGENTS.md": "Hidden by the override\n",
    "api/AGENTS.override.md": "Long line\n".repeat(4000),
  });
  shop.machine.home.write({ ".codex/AGENTS.md": "My own rules\n" });
  await shop.cpr("init");
  const { stdout, stderr } = await shop.run(["tokens", "--json"], { cwd: "api" });
  const loaded = JSON.parse(stdout).files.flatMap(({ path, tier }) => (tier === "start" ? path : []));
  expect(loaded.sort()).toEqual([shop.machine.home.path(".codex/AGENTS.md"), "AGENTS.md", "api/AGENTS.override.md"]);
  expect(stderr).toContain("cuts api/AGENTS.override.md short");
});

test("a link that leads out of the project is not read as its instructions", async () => {
  const shop = repository();
  symlinkSync(
    shop.machine.home.write({ "diary.md": "Zanzibar plans\n" }).path("diary.md"),
    shop.path("AGENTS.override.md"),
  );
  await shop.cpr("init");
  expect((await shop.run(["search", "Zanzibar"])).stdout).not.toContain("plans");
});
