import { chmodSync, cpSync, existsSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CPR, Folder, REPO, runProcess, TestProject } from "../support/sandbox.ts";
import { findProgram, unlessUnavailable } from "../support/servers/programs.ts";
import { sandbox } from "../support/setup.ts";

const PWSH = await unlessUnavailable("pwsh", () => findProgram("pwsh"));
const SETTINGS = ".claude/settings.local.json";
const RULE = "Prices are whole cents";
const AGENTS = ["claude-code", "codex", "gemini", "opencode"].flatMap((name) => ["--agent", name]);

const settingsOf = (project: Folder, file = SETTINGS) => JSON.parse(project.read(file));
let sessions = 0;

/** Runs a hook's line as the client does, with nothing on PATH unless that is given. */
function fire(project: TestProject, event = "SessionStart", PATH = "/none", shell = ["/bin/sh", "-c"]) {
  const { command } = settingsOf(project).hooks[event][0].hooks[0];
  const input = JSON.stringify({ hook_event_name: event, session_id: `s${++sessions}`, cwd: project.dir });
  const env = { ...project.machine.env, PATH, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  return runProcess(shell[0], [...shell.slice(1), command], { cwd: project.dir, env, input });
}

/** Installs cpr in `folder` and runs its init. `pretence` is code that Node runs first. */
async function initFrom(folder: Folder, project: TestProject, pretence: string, ...args: string[]) {
  cpSync(join(REPO, "dist"), folder.path("lib"), { recursive: true, filter: (path) => !path.endsWith("compiled") });
  folder.write({ "pretence.cjs": pretence });
  const words = ["--require", folder.path("pretence.cjs"), folder.path("lib/cpr.cjs"), "init", "--yes", ...args];
  const result = await runProcess(process.execPath, words, { cwd: project.dir, env: project.machine.env });
  expect(result).toMatchObject({ code: 0 });
  await project.cpr("remember", RULE);
}

test("hooks find cpr after a Node upgrade, then on PATH, and else say once what to run", async () => {
  const machine = sandbox().machine();
  const project = machine.repository();
  const old = new Folder(machine.home.path(".nvm/versions/node/v20.19.0"));
  symlinkSync(process.execPath, old.path("node"));
  await initFrom(old, project, `process.execPath = ${JSON.stringify(old.path("node"))}`, "--statusline");
  const upgraded = old.path("../v22.1.0");
  renameSync(old.dir, upgraded);
  expect((await fire(project)).stdout).toContain(RULE);
  await project.idle();

  rmSync(upgraded, { recursive: true });
  const bin = new Folder(machine.path("bin")).write({ cpr: `#!/bin/sh\nexec '${process.execPath}' '${CPR}' "$@"\n` });
  chmodSync(bin.path("cpr"), 0o755);
  expect((await fire(project, "SessionStart", bin.dir)).stdout).toContain(RULE);
  await project.idle();

  const lost = await fire(project);
  expect([lost.code, JSON.parse(lost.stdout)]).toEqual([0, { systemMessage: expect.stringMatching(/run: cpr init$/) }]);
  expect(await fire(project, "PreCompact")).toMatchObject({ code: 0, stdout: "" });
  const status = await runProcess("/bin/sh", ["-c", settingsOf(project).statusLine.command], {
    env: { ...machine.env, PATH: "/none" },
  });
  expect(status).toMatchObject({ code: 0, stdout: expect.stringContaining("cpr init") });
  expect((await project.run(["doctor"], { env: { PATH: "/usr/bin:/bin" } })).code).toBe(1);

  // A wrapper on PATH that leads back to the launcher, as the one for OpenCode's shell does.
  const { command } = settingsOf(project).hooks.Stop[0].hooks[0];
  bin.write({ cpr: `#!/bin/sh\nexec ${command.split(" hook ")[0]} "$@"\n` });
  expect((await fire(project, "SessionStart", bin.dir)).stdout).toContain("cpr init");
});

test("a folder that two machines share works on both, and every agent's entries keep their text", async () => {
  const box = sandbox();
  const first = box.machine("ana", "laptop").repository();
  const second = new TestProject(first.dir, box.machine("ana", "desktop"));
  await initFrom(new Folder(first.machine.path("tools")), first, "", ...AGENTS);
  const entries = () => [SETTINGS, ".codex/hooks.json"].map((file) => first.read(file));
  const before = entries();
  await second.cpr("init", "--yes", ...AGENTS);
  expect(entries()).toEqual(before);
  for (const project of [first, second]) {
    expect((await fire(project)).stdout).toContain(RULE);
    await project.idle();
  }
  const { command, args } = settingsOf(second.machine.home, ".gemini/settings.json").mcpServers.cpr;
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`;
  const server = await runProcess(command, args, { cwd: second.dir, env: second.machine.env, input });
  expect(JSON.parse(server.stdout)).toMatchObject({ id: 1, result: {} });
  for (const project of [second, first]) await project.cpr("uninstall");
  expect([".claude", ".codex", ".gemini", ".opencode"].filter((name) => existsSync(first.path(name)))).toEqual([]);
});

test("a project's own copy of cpr does not take over the user's settings", async () => {
  const machine = sandbox().machine();
  await machine.repository({}, "other").cpr("init", "--agent", "gemini");
  const before = machine.home.snapshot(".gemini");
  const project = machine.repository();
  await initFrom(new Folder(project.path("tools")), project, "", "--agent", "gemini");
  expect(machine.home.snapshot(".gemini")).toEqual(before);
});

test("init moves entries that hold paths over, in their places", async () => {
  const line = (verb: string) => ({ type: "command", command: `/old/node '/old place/cpr.cjs' ${verb}` });
  const hooks = { Stop: [{ hooks: [{ ...line("hook claude-code"), timeout: 7 }] }] };
  const project = sandbox()
    .machine()
    .repository({ [SETTINGS]: { hooks, statusLine: line("statusline") } });
  const mcpServers = { cpr: { command: "/old/node", args: ["/old place/cpr.cjs", "mcp"] } };
  project.machine.home.write({ ".claude/.claude.json": { projects: { [project.dir]: { mcpServers } } } });
  await project.cpr("init");
  expect(project.read(SETTINGS) + project.machine.home.read(".claude/.claude.json")).not.toContain("/old");
  expect(settingsOf(project).hooks.Stop).toMatchObject([{ hooks: [{ timeout: 7 }] }]);
  await project.cpr("doctor");
});

test("outside git the user's settings get the hooks too, until the last such project goes", async () => {
  const machine = sandbox().machine();
  const own = '{ "theme":"dark" }';
  machine.home.write({ ".claude/settings.json": own });
  const [notes, drafts] = ["notes", "drafts"].map((name) => new TestProject(machine.path(name), machine));
  await notes.cpr("init");
  machine.home.write({ ".claude/settings.json": own });
  expect(await notes.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("subfolder") });
  for (const project of [notes, drafts]) await project.cpr("init");
  await notes.cpr("uninstall");
  await drafts.cpr("doctor");
  await drafts.cpr("uninstall");
  expect(machine.home.read(".claude/settings.json")).toBe(own);
});

test.skipIf(!PWSH)(
  "a hook written on Windows runs in PowerShell and in Git's shell, with cpr there or gone",
  async () => {
    const machine = sandbox().machine();
    const project = machine.repository();
    const tools = new Folder(machine.path("Zoë’s 'tools' $x"));
    await initFrom(tools, project, 'Object.defineProperty(process, "platform", { value: "win32" })');
    expect(settingsOf(machine.home, ".claude/settings.json").hooks).toEqual(settingsOf(project).hooks);
    const shells = [
      [PWSH, "-NoProfile", "-NonInteractive", "-Command"],
      ["/bin/bash", "-c"],
    ];
    for (const shell of shells) {
      const { stdout, stderr } = await fire(project, "SessionStart", "/usr/bin:/bin", shell);
      expect([JSON.parse(stdout).hookSpecificOutput.additionalContext, stderr]).toEqual([
        expect.stringContaining(RULE),
        "",
      ]);
      await project.idle();
    }
    rmSync(tools.dir, { recursive: true });
    for (const shell of shells) {
      const { code, stdout } = await fire(project, "SessionStart", "/usr/bin:/bin", shell);
      expect([code, JSON.parse(stdout).systemMessage]).toEqual([0, expect.stringContaining("cpr init")]);
    }
    await project.cpr("uninstall");
    expect([project.exists(".claude"), machine.home.exists(".claude/settings.json")]).toEqual([false, false]);
  },
);
