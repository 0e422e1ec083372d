import { join } from "node:path";
import { describe, expect, test } from "vitest";
import plugin from "../../packages/agent-cursor/src/index.ts";
import { testAgent } from "../../packages/core/src/ports/conformance.ts";
import { digests } from "../capture/digests.ts";
import { sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const MCP = ".cursor/mcp.json";
const RULE = ".cursor/rules/cpr.mdc";

describe("Cursor", () =>
  testAgent(test, plugin.agents.cursor, {
    settings: ({ root, home }) => ({
      [join(root, MCP)]: '{\r\n\t// Ours\r\n\t"mcpServers": {"db": {"command": "db"}}\r\n}',
      [join(root, ".cursor/rules/style.mdc")]: "Use tabs.",
      [join(home, MCP)]: '{ "mcpServers" : {} }\n',
    }),
  }));

/** A repository on a machine that has Cursor and no other agent. */
function repository(files = {}) {
  const machine = sandbox().machine("ana", "laptop", { CLAUDE_CONFIG_DIR: undefined });
  machine.home.write({ ".cursor/argv.json": {} });
  return machine.repository(files);
}

test("init finds Cursor and gives it the server and a rule that calls resume, which uninstall takes out", async () => {
  const project = repository();
  await project.cpr("init");
  expect(JSON.parse(project.read(MCP)).mcpServers.cpr.args.slice(-3)).toEqual(["mcp", "--dir", `\${workspaceFolder}`]);
  expect(project.read(RULE)).toMatch(/^---\n.*alwaysApply: true\n---\n.*`resume`/s);
  expect(project.git("status", "--short")).toBe("?? .cprrc\n");
  expect((await project.run(["status"])).stdout).toMatch(/Cursor \(MCP only\).*Nothing needs attention/s);
  expect((await project.json("status")).hooks).toEqual([]);

  project.write({ [MCP]: {} });
  expect(await project.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("not registered") });
  await project.cpr("uninstall");
  expect(project.exists(RULE)).toBe(false);
});

test("after init --global, a project gets only Cursor's rule", async () => {
  const project = repository();
  await project.cpr("init", "--global");
  await project.cpr("init");
  expect([project.machine.home.exists(MCP), project.exists(MCP), project.exists(RULE)]).toEqual([true, false, true]);
});

test("where git tracks mcp.json, the user's file has the server until the last project leaves", async () => {
  const own = '{ "mcpServers" : {} }';
  const project = repository({ [MCP]: own });
  project.git("add", MCP);
  const home = project.machine.home.write({ [MCP]: own });
  const other = project.machine.repository({}, "other");
  for (const each of [project, other]) await each.cpr("init");
  expect(project.read(MCP)).toBe(own);
  await project.cpr("doctor");
  await project.cpr("uninstall");
  await other.cpr("doctor");
  await other.cpr("uninstall");
  expect(home.read(MCP)).toBe(own);
});

test("Claude Code's hooks, when Cursor runs them, say nothing, save nothing and log no failure", async () => {
  const project = sandbox().machine().repository();
  await project.cpr("init");
  await project.cpr("remember", "Prices are in cents");
  project.machine.home.write({ ".cursor/c1.jsonl": new Transcript().prompt("Never round prices").text(project.dir) });
  const transcript_path = project.machine.home.path(".cursor/c1.jsonl");
  const shared = { session_id: "c1", cwd: project.dir, transcript_path };
  const call = (fields, start = "") =>
    project.run(["hook", "claude-code"], { input: start + JSON.stringify({ ...shared, ...fields }) });
  const cursor = { conversation_id: "c1", cursor_version: "3.13.25", workspace_roots: [project.dir] };
  const silent = { code: 0, stdout: "", stderr: "" };
  for (const hook_event_name of ["sessionStart", "SessionStart", "Stop"]) {
    expect(await call({ ...cursor, hook_event_name })).toMatchObject(silent);
  }
  expect(await call({ ...cursor, hook_event_name: "stop" }, "\ufeff")).toMatchObject(silent);
  await project.idle();
  expect(digests(project)).toEqual([]);
  expect((await project.json("status")).hookFailures).toEqual([]);

  // Claude Code itself, in Cursor's terminal.
  const input = JSON.stringify({ ...shared, hook_event_name: "SessionStart" });
  const own = await project.run(["hook", "claude-code"], { input, env: { CURSOR_VERSION: "3.13.25" } });
  expect(own.stdout).toContain("Prices are in cents");
});
