import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { bash, claude, clientTest, tool } from "../support/client/client.ts";
import { CPR, REPO } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const SETTINGS = ".claude/settings.local.json";
const PLUGIN = ["--plugin-dir", join(REPO, "packages/agent-claude-code/plugin")];
const WARNING = "A decision by ana names this: Never run `true reset`";

/** `started` lists the arguments of each cpr process. A hook's line has its event. */
async function setUp(command = "init") {
  const project = sandbox()
    .machine()
    .repository({ ".cprrc": { project: "shop" } });
  await project.cpr(command, "--yes");
  await project.cpr("decide", "Never run `true reset` by hand");
  const { machine } = project;
  machine.write({
    "started.log": "",
    "note.cjs": `require("fs").appendFileSync(__dirname + "/started.log", process.argv[2] + " " + process.pid + "\\n");`,
    "bin/.keep": "",
  });
  symlinkSync(CPR, machine.path("bin/cpr"));
  const env = {
    NODE_OPTIONS: `--require ${machine.path("note.cjs")}`,
    PATH: `${machine.path("bin")}:${dirname(process.execPath)}:/usr/bin:/bin`,
  };
  const started = (verb: string) => [...machine.read("started.log").matchAll(new RegExp(`^${verb} (\\d+)`, "gm"))];
  return { project, env, started };
}

const failedHooks = (events) =>
  events.filter(({ subtype, outcome }) => subtype === "hook_response" && outcome !== "success");

clientTest.each([
  ["init", "init", []],
  ["the plugin", "trust", PLUGIN],
  ["both", "init", PLUGIN],
])("with %s, a tool call is reminded once and starts no cpr", async (_, command, args) => {
  const { project, env, started } = await setUp(command);
  // A table that the worker has not built yet is built by a command.
  await project.hook("SessionEnd");
  await project.idle();
  const hooksRun: number[] = [];
  const counting = (reply) => () => hooksRun.push(started("hook").length) && reply;
  const write = tool("Write", { file_path: project.path("big.txt"), content: "x".repeat(200_000) });
  const { turns, events, init } = await claude(project, "Reset it.", {
    env,
    args: [...args, "--include-hook-events"],
    allow: "Bash,Write",
    replies: [bash("true reset"), bash("false"), write, tool("mcp__cpr__hook", {}), { text: "Done." }].map(counting),
  });
  expect(turns[1].latest.split(WARNING)).toHaveLength(2);
  expect(new Set(hooksRun).size).toBe(1);
  expect(failedHooks(events)).toEqual([]);
  expect(turns[4].latest).toContain("No such tool");
  expect(init.tools.filter((name) => /cpr.*search/.test(name))).toHaveLength(1);
  await project.idle();
});

clientTest("killing the server in mid-session loses no capture", async () => {
  const { project, env, started } = await setUp();
  const killed = (reply) => () => process.kill(Number(started("mcp").at(-1)[1]), "SIGKILL") && reply;
  const write = (name) => tool("Write", { file_path: project.path(name), content: "" });
  await claude(project, "Add the coupon files.", {
    env,
    allow: "Write",
    replies: [
      write("first.ts"),
      killed(write("second.ts")),
      write("third.ts"),
      killed({ text: "All three are there." }),
    ],
  });
  await project.idle();
  const [digest] = Object.values(project.snapshot(".cpr/private/sessions"));
  for (const text of ["Add the coupon files.", "first.ts", "second.ts", "third.ts", "All three are there."])
    expect(digest).toContain(text);
});

clientTest("in a session without the server, the hooks become commands and remind it after all", async () => {
  const { project, env } = await setUp();
  expect(project.read(SETTINGS)).toContain("mcp_tool");
  // The client takes a second or two to read its settings again.
  const later = (reply) => () => sleep(3000, reply);
  const args = ["--strict-mcp-config"];
  const { turns } = await claude(project, "Reset it.", {
    env,
    args,
    allow: "Bash",
    replies: [later(bash("true reset"))],
  });
  expect(turns[1].latest).toContain(WARNING);
  expect(project.read(SETTINGS)).not.toContain("mcp_tool");
  expect(await project.cpr("doctor")).toContain("because a session ran without cpr's MCP server");
  await project.idle();
});

clientTest("without its server, the plugin's commands remind", async () => {
  const { project, env } = await setUp("trust");
  const args = [...PLUGIN, "--strict-mcp-config"];
  const { turns, init } = await claude(project, "Reset it.", {
    env,
    args,
    allow: "Bash",
    replies: [bash("true reset")],
  });
  expect([init.mcp_servers, turns[1].latest]).toEqual([[], expect.stringContaining(WARNING)]);
  await project.idle();
});
