import { expect, test } from "vitest";
import { CPR, runProcess, type TestProject } from "../support/sandbox.ts";
import { servedSession } from "../support/served.ts";
import { sandbox } from "../support/setup.ts";

const SETTINGS = ".claude/settings.local.json";
const STATE = ".claude/.claude.json";
const OWN = '{\n\t"hooks": {\n\t\t"PreToolUse": [{ "hooks": [{ "type": "command", "command": "mine" }] }]\n\t}\n}';

const calls = (text: string) => text.split('"mcp_tool"').length - 1;

async function initialised(...args: string[]) {
  const project = sandbox()
    .machine()
    .repository({ [SETTINGS]: OWN });
  await project.cpr("init", "--yes", ...args);
  await project.cpr("decide", "Never run `make reset` by hand");
  return project;
}

/** The server ends only when it has done what its start called for. */
const startServer = async (project: TestProject, options = {}) => (await servedSession(project, options)).close();

/** Runs the command that stands by for a prompt, as the client does. */
function standby(project: TestProject, text = project.read(SETTINGS)) {
  const { command } = JSON.parse(text).hooks.UserPromptSubmit[0].hooks[0];
  const payload = { hook_event_name: "UserPromptSubmit", session_id: "session-1", prompt: "Should I run make reset?" };
  const env = { ...project.machine.env, TMPDIR: project.machine.dir, CLAUDE_CODE_SESSION_ID: "session-1" };
  return runProcess("/bin/sh", ["-c", command], { cwd: project.dir, env, input: JSON.stringify(payload) });
}

function changeState(project: TestProject, entry: object, top = {}) {
  const state = JSON.parse(project.machine.home.read(STATE));
  const projects = { [project.dir]: { ...state.projects?.[project.dir], ...entry } };
  project.machine.home.write({ [STATE]: { ...state, ...top, projects } });
}

test("the command beside the prompt's call does nothing while the server lives, and takes over when it is killed", async () => {
  const project = await initialised();
  const served = project.read(SETTINGS);
  expect(calls(served)).toBe(4);
  const server = await servedSession(project);
  expect(await standby(project)).toEqual({ code: 0, stdout: "", stderr: "" });
  process.kill(server.pid, "SIGKILL");
  await server.close();
  expect((await standby(project)).stdout).toContain("Never run");
  expect(calls(project.read(SETTINGS))).toBe(0);

  // Another session's server proves nothing about this one, whose own was only slow.
  await startServer(project, { env: { CLAUDE_CODE_SESSION_ID: "session-2" } });
  expect(calls(project.read(SETTINGS))).toBe(0);
  await startServer(project);
  expect(project.read(SETTINGS)).toBe(served);
  expect(project.machine.exists("cpr-server-session-1")).toBe(false);
  await project.cpr("uninstall");
  expect(project.read(SETTINGS)).toBe(OWN);
});

test("where the hooks cannot be rewritten, a session finds that out once", async () => {
  const project = await initialised();
  project.machine.home.write({ [STATE]: "{ damaged" });
  for (const _ of [1, 2]) expect(await standby(project)).toMatchObject({ code: 0, stderr: "" });
  expect(project.read(".cpr/.state/hook.log").match(/updating the hooks.*not valid JSON/g)).toHaveLength(1);
});

test("a client that lacks mcp_tool hooks gets commands, and keeps them while a newer one is used beside it", async () => {
  const project = await initialised();
  await startServer(project, { version: "2.1.99" });
  await startServer(project, { version: "2.1.358" });
  expect(calls(project.read(SETTINGS))).toBe(0);
  expect(await project.cpr("doctor")).toContain("because Claude Code 2.1.99 lacks mcp_tool hooks");
  await project.cpr("init");
  expect(calls(project.read(SETTINGS))).toBe(4);
  changeState(project, {}, { lastReleaseNotesSeen: "2.1.117" });
  await project.cpr("init");
  expect(calls(project.read(SETTINGS))).toBe(0);
});

test.each([
  ["project", [], (project) => project.read(SETTINGS)],
  ["user", ["--global"], (project) => project.machine.home.read(".claude/settings.json")],
])("with the server turned off, doctor says so and the %s's hooks become commands", async (_, args, settings) => {
  const project = await initialised(...args);
  changeState(project, { disabledMcpServers: ["cpr"] });
  expect(await project.cpr("doctor")).toMatch(/reminder hooks .* because cpr's MCP server is turned off/);
  await standby(project, settings(project));
  expect(calls(settings(project))).toBe(0);
  await project.cpr("init", ...args);
  expect(calls(settings(project))).toBe(0);
  expect(await project.cpr("doctor")).toContain(
    "Each reminder starts a process, because cpr's MCP server is turned off",
  );
});

/** What the first release's `cpr init` left, less the permissions and the commands, and with SubagentStart taken out. */
function released(script: string) {
  const project = sandbox().machine().project();
  const hooks = [{ type: "command", command: `${process.execPath} ${script} hook claude-code`, timeout: 30 }];
  const events = ["SessionStart", "UserPromptSubmit", "PostToolUseFailure", "Stop", "PreCompact", "SessionEnd"];
  const groups = events.map((name) => [name, [{ matcher: name.includes("Tool") ? "Bash" : undefined, hooks }]]);
  const PreToolUse = [{ matcher: "Bash|Edit|Write|MultiEdit|NotebookEdit", hooks }];
  project.write({ [SETTINGS]: { model: "opus", hooks: { ...Object.fromEntries(groups), PreToolUse } } });
  const mcpServers = { cpr: { type: "stdio", command: process.execPath, args: [script, "mcp"] } };
  project.machine.home.write({ [STATE]: { projects: { [project.dir]: { mcpServers } } } });
  return project;
}

async function session(project: TestProject) {
  await startServer(project);
  await project.hook("SessionEnd");
  await project.idle();
}

test("an installation with absolute paths moves over in its first session, and is given nothing new", async () => {
  const project = released(CPR);
  await session(project);
  const settings = project.read(SETTINGS);
  expect(settings + project.machine.home.read(STATE)).not.toContain(CPR);
  expect(calls(settings)).toBe(3);
  expect(settings).not.toMatch(/permissions|SubagentStart/);
  expect(JSON.parse(settings).hooks.SessionEnd).toMatchObject([{ hooks: [{ async: true }] }]);
  await project.cpr("uninstall");
  expect(project.read(SETTINGS)).toBe('{\n  "model": "opus"\n}');
});

test("what another copy of cpr installed is left alone, and so is a folder that is not approved", async () => {
  const [others, unapproved] = [released("/opt/other/cpr.cjs"), released(CPR)];
  unapproved.machine.home.write({ "cpr/approvals.json": {} });
  for (const project of [others, unapproved]) {
    const before = [project.read(SETTINGS), project.machine.home.read(STATE)];
    await session(project);
    expect([project.read(SETTINGS), project.machine.home.read(STATE)]).toEqual(before);
  }
});
