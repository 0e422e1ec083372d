import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, test } from "vitest";
import { npm, pack, sourceRepository, succeed } from "./support/package.ts";
import { Sandbox, type TestProject } from "./support/sandbox.ts";
import { Transcript } from "./support/transcript.ts";

const TIMEOUT = 900_000;
const box = new Sandbox();
const source = sourceRepository(box);
let tarball: Promise<string> | undefined;
const packed = () => (tarball ??= pack(source));

async function expectWorking(command: string, project: TestProject) {
  const options = { cwd: project.dir, env: project.machine.env };
  const cpr = (...args: string[]) => succeed(command, args, options);
  await cpr("init");
  await cpr("capture", new Transcript().prompt("Round prices to whole cents").reply("Done.").save(project));
  expect(await cpr("resume")).toContain("Round prices to whole cents");
  // Search needs the one native module, which is outside the bundle.
  expect(await cpr("search", "prices")).toContain("cents");
  await cpr("doctor");

  const hook = JSON.parse(project.read(".claude/settings.local.json")).hooks.SessionStart[0].hooks[0].command;
  const input = JSON.stringify({ hook_event_name: "SessionStart", session_id: "next", cwd: project.dir });
  const withoutPath = { ...options, input, env: { ...options.env, PATH: "/nowhere" } };
  expect(await succeed("/bin/sh", ["-c", hook], withoutPath)).toContain("Round prices to whole cents");
  await project.idle();
}

afterAll(() => box.remove());

test.concurrent(
  "a global install of the packed tarball runs, under a path with spaces, quotes and non-ASCII letters (field report 14)",
  async () => {
    const machine = box.machine("ana", "tarball");
    const prefix = machine.path(`Zoë's "tools" 道具`);
    await npm(machine.dir, "install", "--global", "--prefix", prefix, await packed());
    await expectWorking(join(prefix, "bin/cpr"), machine.repository());

    const installed = join(prefix, "lib/node_modules/cpr-memory");
    expect(readdirSync(installed)).not.toContain("test");
    expect(existsSync(join(installed, ".claude-plugin/marketplace.json"))).toBe(true);
    expect(existsSync(join(installed, "packages/agent-claude-code/plugin/.mcp.json"))).toBe(true);
  },
  TIMEOUT,
);

test.concurrent(
  "a global install from a git URL runs",
  async () => {
    const machine = box.machine("ana", "global");
    const url = `git+${pathToFileURL(source.dir)}`;
    await npm(machine.dir, "install", "--global", "--allow-git=all", "--prefix", machine.path("prefix"), url);
    await expectWorking(machine.path("prefix/bin/cpr"), machine.repository());
  },
  TIMEOUT,
);

test.concurrent(
  "an install of the tarball into a project runs",
  async () => {
    const project = box.machine("ana", "local").repository({ "package.json": { name: "shop", private: true } });
    await npm(project.dir, "install", "--save-dev", await packed());
    await expectWorking(project.path("node_modules/.bin/cpr"), project);
  },
  TIMEOUT,
);
