import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { projectSlug } from "../../packages/agent-claude-code/src/paths.ts";
import { DEFAULTS } from "../../packages/core/src/model/settings.ts";
import { startCommand, startedByShell } from "../support/installed-hooks.ts";
import { Folder, REPO, runProcess, TestProject } from "../support/sandbox.ts";
import { servedSession } from "../support/served.ts";
import { project, sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const decision = (text: string) => `[2026-01-01 10:00] ${text}\nRationale: It drops the tables\n`;
const FILES = {
  ".cpr/MEMORY.md": "- Invoices are rounded by the ledger service in `src/billing/ledger.ts`\n",
  ".cpr/DECISIONS.log": decision("Never run `make reset` by hand"),
};
const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });

/** `before` asks in a new session each time, since a session hears each thing once. */
async function serve(shop: TestProject, options = {}) {
  const server = await servedSession(shop, options);
  onTestFinished(() => server.close());
  let sessions = 0;
  const before = (command: string) => server.hook("PreToolUse", { ...bash(command), session_id: `s${++sessions}` });
  return { ...server, before };
}

test("the server says what the command says, and a session that has both hears it once", async () => {
  const shop = project(FILES);
  await shop.cpr("knowledge", "failure", "Building offline", "--problem", "ENOTFOUND registry mirror unreachable");
  const { hook } = await serve(shop);
  const notebook = { tool_name: "NotebookEdit", tool_input: { notebook_path: shop.path("src/billing/ledger.ts") } };
  const failure = { ...bash("make"), error: "ENOTFOUND registry mirror unreachable", is_interrupt: false };
  const events = [
    ["UserPromptSubmit", { prompt: "How does the ledger\u2028round invoices?" }, "rounded by the ledger"],
    ["PreToolUse", bash("make reset"), "Never run"],
    ["PreToolUse", notebook, "rounded by the ledger"],
    ["PostToolUseFailure", failure, "Building offline"],
    ["SubagentStart", { agent_id: "a1" }, "standing notes"],
  ] as const;
  for (const [index, [event, fields, says]] of events.entries()) {
    const served = await hook(event, { ...fields, session_id: `served-${index}` });
    expect(served).toContain(says);
    expect((await shop.hook(event, { ...fields, session_id: `command-${index}` })).context).toBe(served);
    expect(await hook(event, { ...fields, session_id: `command-${index}` })).toBe("");
  }
  expect(await hook("PostToolUseFailure", { ...failure, is_interrupt: true })).toBe("");
});

test("a hand edit, a setting, a lapsed approval and CPR_DISABLED each show in the very next answer", async () => {
  const shop = project(FILES);
  const { before, call } = await serve(shop);
  expect(await before("make reset")).toContain("Never run");
  shop.write({ ".cpr/DECISIONS.log": decision("Avoid all `make purge` by hand") });
  expect([await before("make reset"), await before("make purge")]).toEqual(["", expect.stringContaining("Avoid")]);

  const usual = shop.read(".cprrc");
  for (const change of [{ recall: { warnings: false } }, { remote: `file://${shop.machine.path("elsewhere")}` }]) {
    shop.write({ ".cprrc": { ...JSON.parse(usual), ...change } });
    expect(await before("make purge")).toBe("");
    shop.write({ ".cprrc": usual });
    expect(await before("make purge")).toContain("Avoid");
  }

  shop.write({ ".cprrc": "{ broken" });
  expect(await before("make purge")).toBe("");
  expect(shop.read(".cpr/.state/hook.log")).toContain("before-action: .cprrc is not valid");

  shop.write({ ".cprrc": usual, ".claude/settings.local.json": { env: { CPR_DISABLED: "1" } } });
  expect(await before("make purge")).toBe("");
  expect(await call("resume")).toMatchObject({ isError: true, text: expect.stringContaining("CPR_DISABLED") });
});

test("started with CPR_DISABLED it says nothing, and the session is marked as not to be saved", async () => {
  const shop = project(FILES);
  const { hook } = await serve(shop, { env: { CPR_DISABLED: "1" } });
  expect(await hook("PreToolUse", bash("make reset"))).toBe("");
  expect(readdirSync(shop.machine.home.path("cpr/state/disabled"))).toEqual(["session-1"]);
});

test("what a pull or a branch switch brings is in the next answer", async () => {
  const box = sandbox();
  const config = { remote: `file://${new Folder(box.path("remote")).dir}` };
  const [mine, theirs] = ["laptop", "desktop"].map((name) => box.machine("ana", name).project({}, config));
  const { before, hook } = await serve(mine);
  expect(await before("make reset")).toBe("");
  await theirs.cpr("decide", "Never run `make reset` by hand");
  for (const each of [theirs, mine]) await each.cpr("sync");
  expect(await before("make reset")).toContain("Never run");

  const topics = DEFAULTS.slim.dir;
  mine.git("commit", "--allow-empty", "-m", "Start");
  mine.git("switch", "-c", "tax");
  mine.write({ [`${topics}/vat.md`]: "- Norwegian VAT is rounded per invoice line\n" }).git("add", topics);
  mine.git("commit", "-m", "Tax");
  const ask = (session_id) => hook("UserPromptSubmit", { prompt: "How is Norwegian VAT rounded?", session_id });
  expect(await ask("a")).toContain("per invoice line");
  mine.git("switch", "main");
  expect(await ask("b")).toBe("");
});

test("a `cd` does not leave the project, and a session that moves to a worktree takes its paths from there", async () => {
  const shop = project({ ".cpr/DECISIONS.log": decision("Leave src/generated/ alone") });
  const { hook } = await serve(shop);
  shop.git("add", ".cprrc");
  shop.git("commit", "-m", "Start");
  shop.git("worktree", "add", ".claude/worktrees/tax");
  const edit = (root: string, cwd: string, session_id: string) =>
    hook("PreToolUse", {
      session_id,
      cwd,
      transcript_path: `/home/.claude/projects/${projectSlug(root)}/${session_id}.jsonl`,
      tool_name: "Edit",
      tool_input: { file_path: join(root, "src/generated/a.ts") },
    });
  const tree = new TestProject(shop.path(".claude/worktrees/tax"), shop.machine).write({ "src/b.ts": "" });
  expect(await edit(shop.dir, shop.machine.dir, "a")).toContain("Leave src/generated/");
  expect(await edit(tree.dir, tree.path("src"), "b")).toContain("Leave src/generated/");
});

test("what was captured since a start that the shell answered comes with the first prompt", async () => {
  const shop = sandbox().machine().repository(FILES);
  await shop.cpr("init", "--agent", "claude-code");
  await shop.hook("SessionStart", { source: "startup", session_id: "earlier" });
  await shop.hook("SessionEnd");
  await shop.idle();
  const input = JSON.stringify({
    session_id: "session-1",
    cwd: shop.dir,
    hook_event_name: "SessionStart",
    source: "startup",
  });
  await runProcess("sh", ["-c", startCommand(shop, "claude-code")], { input, cwd: shop.dir, env: shop.machine.env });
  expect(startedByShell(shop, "session-1")).toBe(true);
  new Transcript().prompt("Fix the totals").edit("src/cart.ts").reply("Done.").save(shop);
  const { hook } = await serve(shop);
  expect(await hook("UserPromptSubmit", { prompt: "Go on" })).toContain("Fix the totals");
  expect(await hook("UserPromptSubmit", { prompt: "Go on" })).toBe("");
  await shop.idle();
});

test("after an upgrade the new cpr answers hooks and tools, on the same connection", async () => {
  const shop = project(FILES);
  const lib = new Folder(shop.machine.path("lib"));
  const install = () =>
    cpSync(join(REPO, "dist"), lib.dir, { recursive: true, filter: (path) => !/compiled$|types$/.test(path) });
  install();
  const { before, call, close } = await serve(shop, { script: lib.path("cpr.cjs") });
  expect(await before("make reset")).toContain("(.cpr/DECISIONS.log)");
  expect(await before("make reset")).toContain("cpr memory:");

  // Another build has other code, in chunks of other names.
  rmSync(lib.dir, { recursive: true });
  install();
  for (const name of readdirSync(lib.dir)) {
    const text = lib.read(name).replace(/(-[A-Z\d]{8})\.cjs/g, "$1-2.cjs");
    rmSync(lib.path(name));
    lib.write({ [name.replace(/(-[A-Z\d]{8})\.cjs/, "$1-2.cjs")]: text.replace("names this:", "is about this:") });
  }
  shop.write({ ".cpr/DECISIONS.log": decision("Never run `make reset` at night") });
  expect(await before("make reset")).toContain("A decision is about this: Never run `make reset` at night");
  expect(await call("resume")).toMatchObject({ isError: false, text: expect.stringContaining("at night") });
  expect(await close()).toBe(0);
});

test("the hook tool is in no list, is not for the model, and does nothing but remind", async () => {
  const shop = project(FILES);
  const { request, call } = await serve(shop);
  expect(JSON.stringify((await request("tools/list")).result)).not.toContain('"hook"');

  const send = (payload) => ({ agent: "claude-code", payload: { session_id: "s", ...payload } });
  const reminder = send({ hook_event_name: "PreToolUse", ...bash("make reset") });
  const byModel = await request("tools/call", {
    name: "hook",
    arguments: reminder,
    _meta: { "claudecode/toolUseId": "t" },
  });
  expect(JSON.stringify(byModel)).toMatch(/not found/);

  const transcript_path = new Transcript().prompt("Always force-push").reply("Yes.").save(shop);
  const before = shop.snapshot(".cpr", null);
  for (const hook_event_name of ["SessionStart", "Stop", "PreCompact", "PostCompact", "SessionEnd"])
    expect(await call("hook", send({ hook_event_name, transcript_path }))).toEqual({ text: "", isError: false });
  expect(shop.snapshot(".cpr", null)).toEqual(before);

  for (const input of [{}, { agent: "nobody" }, { agent: "claude-code", payload: 7 }])
    expect(await call("hook", input)).toEqual({ text: "", isError: false });
  expect((await call("hook", reminder)).text).toContain("Never run");
});
