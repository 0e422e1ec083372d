import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { REPO, Sandbox, type TestProject } from "../support/sandbox.ts";
import { Transcript } from "../support/transcript.ts";

const box = new Sandbox();
afterAll(() => box.remove());

let machines = 0;
const machine = (env = {}) => box.machine("ana", `m${++machines}`, env);
const withAgent = (agent: string) =>
  machine().project(
    { "agent.mjs": `export default { name: "mine", apiVersion: 1, agents: { mine: ${agent} } }` },
    { plugins: ["./agent.mjs"] },
  );

/** A repository whose `.cprrc`, not yet approved, names the example's agent. */
function withAcme(env = {}) {
  const project = machine(env).repository({
    ".cprrc": { project: "shop", plugins: ["./tools/plugin.js"] },
    "tools/package.json": { type: "module" },
    "tools/plugin.js":
      'import { acme } from "./acme.js"; export default { name: "a", apiVersion: 1, agents: { acme } }',
  });
  for (const name of ["acme.js", "acme-setup.js", "acme-transcripts.js"]) {
    cpSync(join(REPO, "examples/cpr-plugin-example", name), project.path("tools", name));
  }
  return project;
}

const HOOKS = `{ replyLimit: 4000, reply: (event, text) => text,
  parse: () => ({ type: "session-start", source: "new", sessionId: "s1", cwd: ".", installedBy: "me" }) }`;

async function capturesClaudeCode(project: TestProject) {
  new Transcript().prompt("Add refunds to the till").edit("till.ts").reply("Refunds work.").save(project);
  await project.cpr("capture");
  expect(await project.cpr("resume")).toContain("Add refunds to the till");
}

test("an agent with only hooks gets the brief, and other agents' sessions are still captured", async () => {
  const project = withAgent(`{ hooks: ${HOOKS} }`);
  await capturesClaudeCode(project);
  expect((await project.run(["hook", "mine"], { input: "{}" })).stdout).toContain("Add refunds to the till");
  await project.idle();
  const refused = await project.run(["init", "--agent", "mine"]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("cpr cannot set up mine") });
});

test.each([
  ["throw", '() => { throw new Error("no database") }', "no database"],
  ["lack a method", "async () => ({})", "transcripts().find must be a function"],
  [
    "cannot be listed",
    'async () => ({ find() {}, identify() {}, startedIn() {}, stat() {}, read() {}, list() { throw new Error("locked") } })',
    "locked",
  ],
])("an agent whose transcripts %s stops no other's capture, and the doctor names it", async (_, transcripts, cause) => {
  const project = withAgent(`{ transcripts: ${transcripts} }`);
  await capturesClaudeCode(project);
  expect((await project.run(["doctor"])).stdout).toContain(`Plugin "./agent.mjs" failed in its agent "mine": ${cause}`);
});

test.each([
  ["{ title: 7 }", "agents.mine.title must be a name"],
  [`{ hooks: { ...${HOOKS}, replyUnit: "words" } }`, 'agents.mine.hooks.replyUnit must be "characters" or "bytes"'],
  ["{ setup: {} }", "agents.mine.setup must be a function"],
])("a malformed agent is named with its fault (%#)", async (agent, fault) => {
  expect(await withAgent(agent).cpr("status")).toContain(fault);
});

test("a session is offered with its own agent's command", async () => {
  const project = withAcme();
  const at = Date.now() - 60_000;
  const records = [
    { acme: "s-77", cwd: project.dir, at },
    { role: "user", text: "Add refunds to the till", at },
    { role: "agent", text: "Refunds work.", at },
  ];
  project.machine.home.write({
    ".acme/sessions/s-77.jsonl": records.map((each) => `${JSON.stringify(each)}\n`).join(""),
  });
  await project.cpr("init", "--yes");
  const brief = await project.cpr("resume");
  expect(brief).toContain("acme open s-77");
  expect(brief).not.toContain("claude --resume");
});

test("init sets up each agent that the user has, and uninstall gives every file back", async () => {
  const project = withAcme();
  project.machine.home.write({ ".acme/allowed": "" });
  const before = project.snapshot();
  const { stdout, stderr } = await project.run(["init", "--yes"]);
  expect(stdout).toContain("Start a new Claude Code or Acme session");
  expect(stderr).toContain("Still to do: Run `acme allow cpr`");
  expect(await project.cpr("status")).toMatch(/Hooks +Claude Code: in this repository; Acme: in this repository/);
  expect(await project.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("acme allow cpr") });
  project.machine.home.write({ ".acme/allowed": "cpr\n" });
  await project.cpr("doctor");

  expect(await project.json("uninstall", "--agent", "acme")).toMatchObject({
    withdrawn: false,
    changes: [{ path: ".acme/hooks/cpr.json" }],
  });
  await project.cpr("doctor");
  await project.cpr("init");
  await project.cpr("uninstall");
  expect(project.snapshot(".", /^\.(git|cpr)\//)).toEqual(before);
});

test("init leaves alone an agent that the user lacks, or did not name", async () => {
  const lacking = withAcme();
  await lacking.cpr("init", "--yes");
  expect([lacking.exists(".claude"), lacking.exists(".acme")]).toEqual([true, false]);

  const naming = withAcme();
  await naming.cpr("init", "--yes", "--agent", "acme");
  expect([naming.exists(".claude"), naming.exists(".acme")]).toEqual([false, true]);
  expect(await naming.cpr("status")).not.toContain("Claude Code");
  const unknown = await naming.run(["init", "--agent", "acne"]);
  expect(unknown).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Unknown agent "acne". Known: claude-code.*acme/),
  });
});

test("with no agent detected, init sets up Claude Code", async () => {
  const project = withAcme({ CLAUDE_CONFIG_DIR: undefined });
  expect(await project.cpr("init", "--yes")).toContain("Start a new Claude Code session");
});

test("preserve writes the file of the agent that runs it, and lint reads every agent's", async () => {
  const project =
    withAgent(`{ currentSession: (env) => env.MINE, instructions: async () => ({ names: ["MINE.md"], folders: [],
    list: (root) => ({ problems: [], outside: [], files: [{ path: "MINE.md", absolute: root + "/MINE.md" }] }) }) }`);
  await project.run(["preserve", "Prices are whole cents"], { env: { MINE: "s1" } });
  await project.cpr("preserve", "Refunds need a receipt");
  expect(project.read("MINE.md")).toContain("whole cents");
  expect(project.read("CLAUDE.md")).toContain("a receipt");
  project.write({ "MINE.md": "See [the plan](docs/gone.md).\n" });
  expect((await project.run(["lint"])).stdout).toContain("MINE.md:1");
});
