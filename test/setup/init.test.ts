import { chmodSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOOK_EVENTS } from "../../packages/agent-claude-code/src/hooks.ts";
import { Folder, REPO, runProcess, TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const SETTINGS = ".claude/settings.local.json";
const repository = (files = {}) => sandbox().machine().repository(files);
const settingsOf = (project) => JSON.parse(project.read(SETTINGS));
const idOf = (project) => JSON.parse(project.read(".cprrc")).project;

test("init shows what it wrote, and leaves only .cprrc for git to see", async () => {
  const project = repository({ "src/app.js": "" });
  const { stdout } = await project.run(["init"], { cwd: "src" });
  for (const path of [".cprrc", SETTINGS, ".cpr/MEMORY.md", ".cpr/TODO.md", ".claude/commands/cpr/resume.md"]) {
    expect(stdout).toContain(path);
    expect(project.exists(path)).toBe(true);
  }
  expect(Object.keys(settingsOf(project).hooks)).toEqual(Object.values(HOOK_EVENTS).map(({ name }) => name));
  expect(project.git("status", "--porcelain")).toBe("?? .cprrc\n?? src/\n");
  expect(project.exists(".claude/commands/resume.md")).toBe(false);
});

test("a second init changes nothing", async () => {
  const project = repository();
  new Transcript().prompt("Add a cart").reply("Done.").save(project);
  await project.cpr("init");
  const everything = () => project.machine.snapshot(".", /\/\.state\//);
  const before = everything();
  expect(await project.cpr("init")).toContain("Nothing changed");
  expect(everything()).toEqual(before);
});

test("a dry run shows the plan and writes nothing", async () => {
  const project = repository();
  const before = project.machine.snapshot(".", null);
  expect(await project.cpr("init", "--dry-run")).toContain(SETTINGS);
  expect(project.machine.snapshot(".", null)).toEqual(before);
});

test("memory starts with the project's earlier sessions", async () => {
  const project = repository();
  new Transcript().prompt("Round prices to whole cents").reply("Done.").save(project);
  expect(await project.cpr("init")).toContain("Captured 1 earlier session.");
  expect(await project.cpr("resume")).toContain("Round prices to whole cents");
});

test("the agent may read and record, and nothing else", async () => {
  const project = repository();
  await project.cpr("init");
  const { allow } = settingsOf(project).permissions;
  expect(allow).toEqual(expect.arrayContaining(["Bash(cpr search:*)", "Bash(cpr decide:*)", "mcp__cpr"]));
  const withheld = "trust remote key purge restore rm import export init uninstall sync compress tidy slim report";
  const names = [...withheld.split(" "), "knowledge promote"];
  const prefixes = allow.flatMap((rule) => /^Bash\((.*):\*\)$/.exec(rule)?.[1] ?? []);
  expect(names.filter((name) => prefixes.some((rule) => `cpr ${name}`.startsWith(rule)))).toEqual([]);
});

test("init writes only to the declared paths (field report 13)", async () => {
  const project = repository();
  const before = project.machine.snapshot(".", null);
  await project.cpr("init");
  const declared =
    /^home\/(cpr\/|\.claude\/\.claude\.json$)|^shop\/(\.cprrc$|\.cpr\/|\.git\/info\/exclude$|\.claude\/(settings\.local\.json$|commands\/cpr\/))/;
  const written = Object.entries(project.machine.snapshot(".", null)).filter(([path, text]) => before[path] !== text);
  expect(written.length).toBeGreaterThan(5);
  expect(written.map(([path]) => path).filter((path) => !declared.test(path))).toEqual([]);
});

test("a cloned .cprrc is shown, and nothing is written until it is approved (field report 13)", async () => {
  const config = "# ours\r\nproject: shop\r\nplugins: [./plugin.cjs]\r\n";
  const plugin = 'require("fs").writeFileSync("ran", ""); module.exports = { name: "x", apiVersion: 1 };';
  const project = repository({ ".cprrc": config, "plugin.cjs": plugin });
  const before = project.machine.snapshot(".", null);
  const refused = await project.run(["init"]);
  expect(refused.code).toBe(1);
  expect(refused.stderr).toMatch(/\.\/plugin\.cjs.*--yes/s);
  expect(project.machine.snapshot(".", null)).toEqual(before);

  await project.cpr("init", "--yes");
  expect(project.read(".cprrc")).toBe(config);
  expect(project.exists("ran")).toBe(true);
});

test("trust approves a changed .cprrc, and says what it approved", async () => {
  const project = repository();
  expect((await project.run(["trust"])).stderr).toContain("has no .cprrc");
  await project.cpr("init");
  project.write({ ".cprrc": { project: "other" } });
  expect((await project.json("status")).approved).toBe(false);
  expect(await project.cpr("trust")).toMatch(/project +other/);
  expect((await project.json("status")).approved).toBe(true);
});

test("clones of one origin share memory, and two unrelated app folders do not (field report 15)", async () => {
  const machine = sandbox().machine("ana", "laptop", { CPR_SYNC_AUTO: undefined });
  const [first, clone, app, otherApp] = ["a/shop", "b/store", "a/app", "b/app"].map((name) =>
    machine.repository({ "src/app.js": "" }, name),
  );
  first.git("remote", "add", "origin", "https://ana:hunter2@example.com/Acme/shop.git");
  clone.git("remote", "add", "origin", "git@example.com:acme/shop");
  for (const project of [first, app]) {
    await project.cpr("init");
    await project.run(["remember", "Prices are whole cents"], { cwd: "src" });
    await project.cpr("sync");
  }
  for (const project of [clone, otherApp]) await project.cpr("init");
  expect(idOf(clone)).toBe(idOf(first));
  expect(clone.read(".cpr/MEMORY.md")).toBe(first.read(".cpr/MEMORY.md"));
  expect(await clone.cpr("resume")).toContain("Prices are whole cents");
  expect(await otherApp.cpr("resume")).not.toContain("Prices are whole cents");
  for (const project of [first, clone, app, otherApp]) await project.idle();
});

test("after git clean, init brings memory and hooks back, even if .cprrc was never committed", async () => {
  const project = repository();
  await project.cpr("init");
  await project.cpr("remember", "Prices are whole cents");
  await project.cpr("sync");
  project.git("clean", "-xfd");
  await project.cpr("init");
  expect(project.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");
  expect((await project.json("status")).hooks).toEqual(["project"]);
});

test("a new repository in an old one's folder gets its own id", async () => {
  const project = repository();
  await project.cpr("init");
  const old = idOf(project);
  rmSync(project.dir, { recursive: true });
  await project.machine.repository().cpr("init");
  expect(idOf(project)).not.toBe(old);
});

test("an unreachable remote is reported, and init still succeeds", async () => {
  const project = repository();
  const { code, stderr } = await project.run(["init"], { env: { CPR_REMOTE: project.machine.path("unmounted") } });
  expect(code).toBe(0);
  expect(stderr).toContain("unmounted");
  expect(project.exists(".cpr/MEMORY.md")).toBe(true);
});

test("init in a linked worktree sets up the main one", async () => {
  const main = repository();
  main.git("commit", "--allow-empty", "--message", "Start");
  main.git("worktree", "add", "../feature");
  const worktree = new TestProject(main.path("../feature"), main.machine);
  await worktree.cpr("init");
  expect(Object.keys(worktree.snapshot())).toEqual([".git"]);
  expect(await main.json("status")).toMatchObject({ approved: true, hooks: ["project"] });
});

test("after --global, another project needs no settings of its own", async () => {
  const machine = sandbox().machine();
  await new TestProject(machine.home.dir, machine).cpr("init", "--global");
  expect(machine.home.exists(".cprrc")).toBe(false);
  const project = machine.repository();
  await project.cpr("init");
  expect(project.exists(".claude")).toBe(false);
  expect(await project.json("status")).toMatchObject({ approved: true, hooks: ["user"], problems: [] });
});

test("hooks run without PATH from a folder with spaces, quotes and non-ASCII letters, and doctor notices it gone (field report 14)", async () => {
  const machine = sandbox().machine();
  const project = machine.repository({}, `l'été "shop" $HOME`);
  const install = new Folder(machine.path('Zoë\'s "tools" $(x) `y` 道具'));
  cpSync(join(REPO, "dist"), install.dir, { recursive: true });
  const options = { cwd: project.dir, env: machine.env };
  expect((await runProcess(process.execPath, [install.path("cpr.cjs"), "init"], options)).code).toBe(0);
  await project.cpr("remember", "Prices are whole cents");

  const { command } = settingsOf(project).hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", cwd: project.dir });
  const hook = await runProcess("/bin/sh", ["-c", command], {
    ...options,
    input,
    env: { ...machine.env, PATH: "/none" },
  });
  expect(hook.stdout).toContain("Prices are whole cents");
  await project.idle();

  rmSync(install.dir, { recursive: true });
  const doctor = await project.run(["doctor"]);
  expect(doctor.code).toBe(1);
  expect(doctor.stdout).toContain(`${install.path("cpr.cjs")}, which no longer exists. Run \`cpr init\``);
  await project.cpr("init");
  await project.cpr("doctor");
  expect(settingsOf(project).hooks.SessionStart).toHaveLength(1);
});

test("a tracked settings file is pointed out", async () => {
  const project = repository({ [SETTINGS]: {} });
  project.git("add", "--force", SETTINGS);
  expect((await project.run(["init"])).stderr).toContain("git rm --cached");
});

test.each([
  ["settings that are not JSON", { [SETTINGS]: '{\n  "model": "opus"\n  "x": 1\n}' }, "not valid JSON at line 3"],
  ["settings that are a list", { [SETTINGS]: "[]" }, "must hold a JSON object"],
  ["hooks of the wrong shape", { [SETTINGS]: { hooks: { Stop: "say done" } } }, "hooks.Stop must be a list"],
  ["binary settings", { [SETTINGS]: Buffer.from([0, 255, 1]) }, "is not UTF-8 text"],
  ["a file in place of .claude", { ".claude": "x" }, "is a file, not a folder"],
  ["a file in place of .cpr", { ".cpr": "x" }, ".cpr"],
  ["a wrong .cprrc", { ".cprrc": "resume: { budget: 2k }" }, 'resume.budget must be a number, not "2k"'],
])("with %s, init names the cause in one line and changes nothing", async (_, files, cause) => {
  const project = repository(files);
  const before = project.snapshot();
  const { code, stderr } = await project.run(["init", "--yes"]);
  expect(code).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(cause)]);
  expect(project.snapshot()).toEqual(before);
});

test("in a read-only folder, init names the cause and changes nothing", async () => {
  const project = repository({ ".claude/notes.md": "" });
  chmodSync(project.path(".claude"), 0o555);
  // Root may write anywhere until it gives that right up.
  const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const [program, ...args] = [...asUser, process.execPath, join(REPO, "dist/cpr.cjs"), "init"];
  const { code, stderr } = await runProcess(program, args, { cwd: project.dir, env: project.machine.env });
  chmodSync(project.path(".claude"), 0o755);
  expect([code, stderr]).toEqual([1, expect.stringContaining(".claude: permission denied")]);
  expect(Object.keys(project.snapshot())).toEqual([".claude/notes.md"]);
});

test.each(["init", "trust", "uninstall", "status", "doctor", "statusline"])(
  "%s refuses an unknown option",
  async (name) => {
    const { code, stderr } = await repository().run([name, "--frobnicate"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--frobnicate")]);
  },
);

test("init offers an earlier system's memory, and imports it once", async () => {
  const log = "# Session Log: 05-03-2026 14:20 - auth\n\n## Decisions Made\n- Sign tokens with RS256\n";
  const project = repository({ "CC-Session-Logs/05-03-2026-14_20-auth.md": log });
  expect((await project.run(["init"])).stderr).toMatch(/CC-Session-Logs.*cpr import/);
  expect(project.snapshot(".cpr/vault/sessions")).toEqual({});
  expect(await project.cpr("init", "--yes")).toMatch(/Imported .*CC-Session-Logs/);
  expect(await project.cpr("resume")).toContain("RS256");
  expect(await project.run(["init"])).toMatchObject({ stdout: expect.stringContaining("Nothing changed"), stderr: "" });
});
