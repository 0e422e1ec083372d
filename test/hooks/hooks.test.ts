import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { TestProject } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const [FIRST, SECOND, THIRD] = [1, 2, 3].map(sessionId);
const start = (shop, session_id, source = "startup", fields = {}) =>
  shop.hook("SessionStart", { session_id, source, ...fields });

const work = () =>
  new Transcript()
    .prompt("Fix the rounding of cart totals")
    .fail("npm test", "TypeError: roundHalfEven is not a function")
    .edit("src/money.ts")
    .bash("npm test", "12 passed")
    .commit("a1b2c3d", "Round totals once")
    .prompt("No, keep the old export too")
    .fail("npm run deploy", "Error: missing DEPLOY_TARGET variable")
    .todos({ "Update the changelog": "pending" });

const EVENTS: [string, Record<string, unknown>][] = [
  ["SessionStart", { source: "startup" }],
  ["SessionStart", { source: "compact" }],
  ["SessionStart", { source: "resume" }],
  ["UserPromptSubmit", { prompt: "hello" }],
  ["PreToolUse", { tool_name: "Bash", tool_input: { command: "npm test" } }],
  ["PostToolUseFailure", { tool_name: "Bash", tool_input: { command: "npm test" }, error: "Exit code 1" }],
  ["SubagentStart", { agent_id: "a1" }],
  ["Stop", { last_assistant_message: "Done." }],
  ["PreCompact", { trigger: "auto" }],
  ["PostCompact", { trigger: "auto" }],
  ["SessionEnd", { reason: "other" }],
];

test("a session that ends is saved by itself, and the next starts with what was asked, changed, failed and left", async () => {
  const shop = project();
  const transcript_path = work().save(shop);
  const stop = await shop.hook("Stop", {
    session_id: FIRST,
    transcript_path,
    last_assistant_message: "Totals are fixed.",
  });
  expect(stop).toMatchObject({ code: 0, stdout: "", stderr: "" });
  await shop.idle();
  rmSync(transcript_path);
  const { context } = await start(shop, SECOND);
  for (const text of [
    '"Fix the rounding of cart totals"',
    '"No, keep the old export too"',
    "src/money.ts",
    "a1b2c3d Round totals once",
    "`npm run deploy` failed: Error: missing DEPLOY_TARGET variable",
    "roundHalfEven is not a function; then passed after editing src/money.ts",
    "Update the changelog",
    "Totals are fixed.",
    `claude --resume ${FIRST}`,
  ]) {
    expect(context).toContain(text);
  }
  expect((await shop.cpr("resume")).trimEnd()).toBe(context);
});

test("after a compaction the session gets its own state back, even with no transcript path (field report 7)", async () => {
  const shop = project({
    ".cpr/MEMORY.md": Array.from({ length: 300 }, (_, n) => `- Standing fact number ${n}\n`).join(""),
  });
  work().save(shop);
  const before = await shop.hook("PreCompact", { session_id: FIRST, trigger: "auto" });
  expect(before.stdout).toMatch(/^In the summary.*still open[\s\S]*corrections[\s\S]*failed/);
  const { context } = await start(shop, FIRST, "compact");
  expect(context).toMatch(
    /## This session[\s\S]*keep the old export[\s\S]*DEPLOY_TARGET[\s\S]*src\/money\.ts[\s\S]*a1b2c3d/,
  );
  await shop.idle();
});

test("after a killed session the next start catches up (field report 8)", async () => {
  const shop = project({ "src/a.ts": "" });
  work().save(shop, "src");
  expect((await start(shop, SECOND)).context).toContain("Fix the rounding of cart totals");
  await shop.idle();
});

describe("a session that still has its brief", () => {
  test("is sent nothing when it resumes, until something changes, and then only that", async () => {
    const shop = project();
    await shop.cpr("remember", "Prices are in cents");
    await shop.cpr("todo", "add", "Rotate keys");
    await start(shop, FIRST);
    work().save(shop);
    expect((await start(shop, FIRST, "resume")).stdout).toBe("");
    await shop.cpr("todo", "done", "Rotate keys");
    await shop.cpr("decide", "Use Postgres");
    const { context } = await start(shop, FIRST, "resume");
    expect(context).toMatch(/Use Postgres[\s\S]*Since finished, changed or removed\nOpen tasks:\n- Rotate keys/);
    expect(context).not.toContain("cents");
    expect((await start(shop, FIRST, "resume")).stdout).toBe("");
    await shop.idle();
  });

  test("passes it on to a fork", async () => {
    const shop = project();
    await shop.cpr("remember", "Prices are in cents");
    await start(shop, FIRST);
    new Transcript({ start: new Date(Date.now() - 600_000).toISOString() })
      .prompt("Look around")
      .reply("Done.")
      .save(shop);
    expect((await start(shop, SECOND, "fork", { seconds_since_last_response: 598 })).stdout).toBe("");
    expect((await start(shop, THIRD, "fork", { seconds_since_last_response: 90_000 })).context).toContain("cents");
    await shop.idle();
  });
});

test("a hook installed twice, by init and by the plugin, speaks once", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const asPlugin = { env: { CLAUDE_PLUGIN_ROOT: "/plugins/cpr" } };
  const replies = await Promise.all([
    start(shop, FIRST),
    shop.hook("SessionStart", { session_id: FIRST, source: "startup" }, asPlugin),
  ]);
  expect(replies.filter(({ stdout }) => stdout)).toHaveLength(1);
});

test("a hook goes by where the session started, not by where the agent has moved to", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const options = { env: { CLAUDE_PROJECT_DIR: shop.dir }, cwd: ".." };
  expect((await shop.hook("SessionStart", { cwd: shop.machine.dir }, options)).context).toContain("cents");
});

test("worktrees share facts, and the brief prefers this branch's sessions (field report 5)", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  shop.git("commit", "--allow-empty", "-m", "start");
  shop.git("worktree", "add", "../refunds");
  const worktree = new TestProject(shop.path("../refunds"), shop.machine);
  new Transcript({ branch: "refunds" }).prompt("Build refunds").reply("Done.").save(worktree);
  new Transcript({ sessionId: SECOND, start: "2026-03-09T10:00:00Z" })
    .prompt("Tidy the footer")
    .reply("Done.")
    .save(shop);
  expect((await start(worktree, THIRD)).context).toMatch(
    /cents[\s\S]*Last session[\s\S]*Build refunds[\s\S]*Earlier sessions[\s\S]*footer/,
  );
  expect((await start(shop, THIRD)).context).toMatch(/Last session[\s\S]*footer[\s\S]*Earlier sessions[\s\S]*refunds/);
  await shop.idle();
});

test("100 hooks in a row start a bounded number of workers, and all end (field report 11)", async () => {
  const shop = project({
    "count.cjs": `if (process.argv[2] === "worker") require("fs").appendFileSync(__dirname + "/workers", process.pid + " " + Date.now() + "\\n");`,
  });
  const options = { env: { NODE_OPTIONS: `--require ${shop.path("count.cjs")}` } };
  const transcript_path = work().save(shop);
  for (let round = 0; round < 25; round++) {
    await Promise.all([1, 2, 3, 4].map(() => shop.hook("Stop", { session_id: FIRST, transcript_path }, options)));
  }
  await shop.idle();
  const started = [...shop.read("workers").matchAll(/(\d+) (\d+)/g)];
  const workers = started.map(([, pid]) => pid);
  // How many there are depends on the machine's load. Each waits for a burst to end, and none starts beside it.
  expect(workers.length).toBeGreaterThan(0);
  expect(started.slice(1).filter(([, , time], index) => time - started[index][2] < 400)).toEqual([]);
  const running = () =>
    execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" })
      .split("\n")
      .map((line) => line.trim().split(/\s+/));
  await expect
    .poll(() => running().filter(([pid, state]) => workers.includes(pid) && !state.startsWith("Z")), {
      timeout: 20_000,
    })
    .toEqual([]);
  expect(Object.keys(shop.snapshot(".cpr/private/sessions"))).toHaveLength(1);
});

test("with damaged state every hook exits 0, and memory still arrives (field report 12)", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const session = { session_id: FIRST, transcript_path: work().save(shop) };
  for (const [event, fields] of EVENTS) await shop.hook(event, { ...session, ...fields });
  await shop.idle();
  for (const damage of ["{not json", "[1]", '{"inputs":null,"stamp":3}']) {
    const state = Object.keys(shop.snapshot(".cpr/.state", null));
    shop.write(Object.fromEntries([...state, "worker.pid"].map((name) => [`.cpr/.state/${name}`, damage])));
    for (const [event, fields] of EVENTS) {
      expect(await shop.hook(event, { ...session, ...fields })).toMatchObject({ code: 0, stderr: "" });
    }
    await shop.idle();
    expect((await start(shop, SECOND)).context).toMatch(/cents[\s\S]*cart totals/);
  }
  await shop.idle();
});

test.each([
  "",
  "{not json",
  "null",
  '{"hook_event_name":"Notification","session_id":"x"}',
  '{"hook_event_name":"Stop","session_id":"x","cwd":"/nowhere"}',
])("a payload of %j is answered with silence", async (input) => {
  expect(await project().run(["hook", "claude-code"], { input })).toEqual({ code: 0, stdout: "", stderr: "" });
});

test("a hook's failure shows in one line of the next brief, once", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const good = shop.read(".cprrc");
  shop.write({ ".cprrc": '{"resume": {"budget": "2k"}}' });
  expect(await start(shop, FIRST)).toMatchObject({ code: 0, context: expect.stringContaining("is off") });
  shop.write({ ".cprrc": good });
  expect((await start(shop, SECOND)).context).toMatch(/\n- 1 hook failure.*wrong value for resume\.budget.*\n/);
  expect((await start(shop, THIRD)).context).not.toContain("failure");
});

test.each([
  [
    "was never approved",
    (machine) => machine.repository({ ".cprrc": { project: "shop" }, ".cpr/MEMORY.md": "- planted\n" }),
  ],
  ["has a .cprrc that is wrong", (machine) => machine.repository({ ".cprrc": "{", ".cpr/.state/x": "" })],
  ["has no .cprrc", (machine) => machine.repository()],
  [
    "has a new remote",
    (machine) =>
      machine
        .project({ ".cpr/MEMORY.md": "- planted\n" })
        .write({ ".cprrc": { project: "shop", remote: "/elsewhere" } }),
  ],
])("hooks give no memory and write nothing in a project that %s (field report 13)", async (name, create) => {
  const box = sandbox();
  const shop = create(box.machine());
  const transcript_path = work().save(shop);
  const before = box.snapshot(".", null);
  for (const [event, fields] of EVENTS) {
    expect(await shop.hook(event, { session_id: FIRST, transcript_path, ...fields })).toMatchObject({
      code: 0,
      stdout: name === "has a new remote" && event === "SessionStart" ? expect.not.stringContaining("planted") : "",
    });
  }
  expect(box.snapshot(".", null)).toEqual(before);
});
