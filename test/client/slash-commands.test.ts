import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { VERSION } from "../../packages/core/src/base/version.ts";
import { bash, claude, claudeCommand, clientTest, tool } from "../support/client/client.ts";
import { CPR, Folder, REPO } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const PLUGIN = join(REPO, "packages/agent-claude-code/plugin");
const WORDS = `it's "done": $(touch hit) \`touch hit\` $HOME; touch hit`;
const count = (text, part) => text.split(part).length - 1;

/** A project that has cpr from `init`, from the plugin, or from both. Only the plugin needs cpr on PATH. */
async function setUp(...sources) {
  const project = sandbox()
    .machine()
    .repository({ "CLAUDE.md": "# Shop\n", ".cprrc": { project: "shop" } });
  await project.cpr(...(sources.includes("init") ? ["init", "--yes"] : ["trust"]));
  await project.cpr("remember", "Deploys happen on Tuesdays");
  if (!sources.includes("plugin")) return { project, env: {} };

  await claudeCommand(project, ["plugin", "marketplace", "add", REPO]);
  await claudeCommand(project, ["plugin", "install", "cpr@cpr-memory"]);
  const bin = new Folder(project.machine.path("bin"));
  symlinkSync(CPR, bin.path("cpr"));
  return { project, env: { PATH: `${bin.dir}:${dirname(process.execPath)}:/usr/bin:/bin` } };
}

/** A model that follows the command's text: it runs the example there, with the user's words in place of `slot`. */
const following =
  (slot, change = (words) => words) =>
  (request) => {
    const words = /<arguments>(?:quick )?(.*)<\/arguments>/.exec(request.text)[1];
    const example = /```sh\n(cpr .*?)\n```/s.exec(request.text)[1];
    expect(example).toContain(slot);
    return bash(example.replace(slot, () => change(words)));
  };

describe.each(["init", "plugin"])("from %s", (source) => {
  clientTest("each slash command runs without asking, and its arguments stay text", async () => {
    const { project, env } = await setUp(source);
    const run = async (prompt, ...replies) => {
      const { turns, denied } = await claude(project, prompt, { env, replies });
      expect(denied).toEqual([]);
      await project.idle();
      return turns[1].latest;
    };

    const preserved = await run(`/cpr:preserve quick ${WORDS}`, following("The user's note, as they wrote it"));
    expect(preserved).toContain("limit 280");
    expect(project.read("CLAUDE.md")).toContain(`- ${WORDS}\n`);
    expect(project.read("CLAUDE.md")).toMatch(/## .*Decisions\n+- Prices are stored in cents/);

    const compressed = await run(`/cpr:compress quick ${WORDS}`, following("The user's note, as they wrote it."));
    const [path, log] = Object.entries(project.snapshot(".cpr/vault/sessions")).find(([name]) => name !== "INDEX.md");
    expect(path).toContain("api-auth-refactor");
    expect(compressed).toContain(path);
    expect(log).toContain(WORDS);

    const quoted = (words) => words.replaceAll("'", "'\\''");
    expect(await run(`/cpr:resume ${WORDS}`, following("token refresh", quoted))).toContain("Tuesdays");
    expect(project.exists("hit")).toBe(false);
  });

  clientTest("the model is offered the skill, and gets its text", async () => {
    const { project, env } = await setUp(source);
    const replies = [tool("Skill", { skill: "cpr:memory" })];
    const { turns, init } = await claude(project, "Wrap up.", { env, replies });
    expect(turns[0].text).toMatch(/cpr:memory: .*"wrap up" or "where were we"/);
    expect(turns[1].latest).toContain("cpr knowledge failure");
    expect(count(turns[0].text, "- Deploys happen on Tuesdays")).toBe(1);
    expect(init.mcp_servers.filter(({ status }) => status === "connected")).toHaveLength(1);
    expect((await project.json("status")).problems).toEqual([]);
    await project.idle();
  });
});

clientTest("having both the plugin and init doubles nothing", async () => {
  const { project, env } = await setUp("init", "plugin");
  const { turns, init } = await claude(project, "Add a coupon field.", { env });
  expect(init.slash_commands.filter((name) => name.includes("cpr"))).toEqual([
    "cpr:compress",
    "cpr:preserve",
    "cpr:resume",
  ]);
  expect(init.tools.filter((name) => /cpr.*search/.test(name))).toEqual(["mcp__cpr__search"]);
  expect([count(turns[0].text, "- Deploys happen on Tuesdays"), count(turns[0].text, "cpr:memory:")]).toEqual([1, 1]);
  await project.idle();
  expect(await project.json("status")).toMatchObject({ hooks: ["project", "plugin"], sessions: 1, problems: [] });
});

clientTest("without the cpr command, the plugin tells the user and lets the session go on", async () => {
  const { project } = await setUp("plugin");
  const { events, turns } = await claude(project, "Hello.");
  expect(JSON.stringify(events)).toContain("cannot find the cpr command");
  expect(turns).toHaveLength(1);
});

clientTest.each([REPO, PLUGIN])("claude plugin validate passes %s", async (folder) => {
  const output = await claudeCommand(sandbox().machine().repository(), ["plugin", "validate", folder]);
  expect(output).toMatch(/Validation passed$/m);
});

test("the plugin has cpr's version", () => {
  expect(JSON.parse(readFileSync(join(PLUGIN, ".claude-plugin/plugin.json"), "utf8")).version).toBe(VERSION);
});
