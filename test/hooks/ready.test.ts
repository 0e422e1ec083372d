import { appendFileSync, cpSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { startCommand, startedByShell } from "../support/installed-hooks.ts";
import { CPR, type RunOptions, runProcess, TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const AUTO = { CPR_SYNC_AUTO: undefined, CPR_SYNC_INTERVAL: "0" };
const READY = "cpr/state/ready";
const MEMORY = "# Memory\n\n- Prices are in cents\n- Taxes are in `src/tax.ts`\n";

interface StartOptions extends RunOptions {
  fields?: object;
  id?: string;
}

let sessions = 100;

/** Runs the start hook as `init` installed it. `byShell` says that no Node answered. */
async function start(shop: TestProject, { fields, env, cwd = ".", id = sessionId(++sessions) }: StartOptions = {}) {
  const payload = { session_id: id, cwd: shop.path(cwd), hook_event_name: "SessionStart", source: "startup" };
  const options = { input: JSON.stringify({ ...payload, ...fields }), cwd: shop.path(cwd) };
  const command = startCommand(shop, "claude-code");
  const result = await runProcess("sh", ["-c", command], { ...options, env: { ...shop.machine.env, ...env } });
  expect(result).toMatchObject({ code: 0, stderr: "" });
  const text: string = result.stdout && JSON.parse(result.stdout).hookSpecificOutput.additionalContext;
  return { id, text, byShell: startedByShell(shop, id) };
}

/** Lets the worker run, as the end of any turn does. */
async function work(shop: TestProject, options: RunOptions = {}) {
  await shop.hook("SessionEnd", {}, options);
  await shop.idle();
}

async function prompt(shop: TestProject, id: string, text = "Go on") {
  const { context } = await shop.hook("UserPromptSubmit", { session_id: id, prompt: text });
  await shop.idle();
  return context;
}

/** A project with one earlier session, whose next brief is ready. */
async function prepared(machine = sandbox().machine(), name = "shop") {
  const shop = machine.repository({ "src/tax.ts": "", "src/cart.ts": "", ".cpr/MEMORY.md": MEMORY }, name);
  await shop.cpr("init", "--agent", "claude-code");
  shop.git("add", "--all");
  shop.git("commit", "--message", "Start");
  new Transcript().prompt("Fix the totals").edit("src/cart.ts").reply("Done.").save(shop);
  const byNode = await start(shop);
  await work(shop);
  return { shop, byNode };
}

test("the shell prints what Node would, and gives the agent's shell its cpr", async () => {
  const { shop, byNode } = await prepared(sandbox().machine("ana", "it's $HOME"));
  expect(byNode).toMatchObject({ byShell: false, text: expect.stringContaining("Fix the totals") });
  const file = shop.machine.path("session-env");
  expect(await start(shop, { env: { CLAUDE_ENV_FILE: file } })).toMatchObject({ byShell: true, text: byNode.text });
  expect((await runProcess("sh", ["-c", '. "$0"; cpr --version', file], {})).stdout).toMatch(/^\d/);
  // Bash is /bin/sh on macOS.
  const input = JSON.stringify({ session_id: "b", cwd: shop.dir, hook_event_name: "SessionStart", source: "clear" });
  const args = ["--posix", shop.machine.home.path("cpr/state/start.sh"), "hook", "claude-code"];
  const { stdout, stderr } = await runProcess("bash", args, { input, cwd: shop.dir, env: shop.machine.env });
  expect([JSON.parse(stdout).hookSpecificOutput.additionalContext, stderr]).toEqual([byNode.text, ""]);
  expect(startedByShell(shop, "b")).toBe(true);
});

test("whatever changes the brief shows at the next start", async () => {
  const { shop } = await prepared();
  const { home } = shop.machine;
  const sh = (line: string) => runProcess("sh", ["-c", line], { cwd: shop.dir, env: shop.machine.env });
  const digest = () => `.cpr/private/sessions/${readdirSync(shop.path(".cpr/private/sessions"))[0]}`;
  const changes: [change: () => unknown, shows: RegExp, lacks?: RegExp][] = [
    // The same size and the same time.
    [
      () =>
        sh("cp -p .cpr/MEMORY.md ../old; sed s/cents/euros/ ../old >.cpr/MEMORY.md; touch -r ../old .cpr/MEMORY.md"),
      /euros/,
    ],
    [() => shop.write({ ".cpr/topics/billing.md": "- Bills go out on Mondays\n" }), /billing\.md/],
    [() => rmSync(shop.path(".cpr/topics/billing.md")), /euros/, /billing/],
    [() => home.write({ "cpr/user/PROFILE.md": "- Answers in Welsh\n" }), /Welsh/],
    [() => shop.write({ [digest()]: shop.read(digest()).replaceAll("Done.", "Abandoned.") }), /Abandoned/],
    [() => shop.write({ "src/cart.ts": "export {};\n" }), /Uncommitted: src\/cart\.ts/],
    [() => shop.git("switch", "--create", "other"), /euros/, /Uncommitted/],
    [() => rmSync(shop.path("src/tax.ts")), /src\/tax\.ts is gone/],
    [() => shop.cpr("forget", "euros", "--yes"), /Welsh/, /euros/],
    [() => home.write({ "cpr/config.json": { resume: { sessions: 0 } } }), /Welsh/, /Abandoned/],
    [
      () => appendFileSync(shop.path(".cpr/.state/hook.log"), `${new Date().toISOString()} capture: It broke\n`),
      /It broke/,
    ],
    [() => shop.write({ ".cprrc": { project: "another" } }), /cpr memory is off/, /Welsh/],
  ];
  for (const [change, shows, lacks = /^$/] of changes) {
    const before = await start(shop);
    expect(before.byShell, `before ${change}`).toBe(true);
    await change();
    const { text } = await start(shop);
    expect(text).not.toBe(before.text);
    expect(text).toMatch(shows);
    expect(text).not.toMatch(lacks);
    await work(shop);
  }
}, 120_000);

test("Node answers on another day, with other variables, for another folder and for all but a new session", async () => {
  const { shop } = await prepared();
  const others: StartOptions[] = [
    { env: { CPR_RESUME_BUDGET: "150" } },
    { env: { CLAUDE_PROJECT_DIR: shop.path("src") } },
    { fields: { cwd: shop.path("src") } },
    { fields: { source: "resume" } },
    { fields: { source: "compact" } },
    { fields: { cursor_version: "2" } },
    { fields: { source: "resume", more: { source: "startup" } } },
    { id: sessionId(1) },
    { id: "../../$(touch planted)" },
  ];
  for (const options of others) {
    expect((await start(shop, options)).byShell, JSON.stringify(options)).toBe(false);
    await work(shop);
    expect((await start(shop)).byShell).toBe(true);
  }
  expect(await start(shop, { env: { CPR_DISABLED: "1" } })).toMatchObject({ byShell: false, text: "" });

  const yesterday =
    "Date = class extends Date { constructor(...a) { super(...(a.length ? a : [Date.now() - 864e5])); } }";
  shop.machine.write({ "yesterday.cjs": yesterday });
  shop.write({ ".cpr/TODO.md": "- [ ] Ship it\n" });
  await work(shop, { env: { NODE_OPTIONS: `--require ${shop.machine.path("yesterday.cjs")}` } });
  expect(Object.keys(shop.machine.home.snapshot(READY)).join()).toContain(".sh");
  expect((await start(shop)).byShell).toBe(false);
}, 120_000);

test("a subfolder and a worktree each get a ready brief of their own, and a moved project none", async () => {
  const { shop } = await prepared();
  shop.git("worktree", "add", "../tree");
  const byNode = [];
  for (const cwd of ["src", "../tree", "."]) byNode.push({ cwd, ...(await start(shop, { cwd })) });
  expect(byNode.slice(0, 2).map(({ byShell }) => byShell)).toEqual([false, false]);
  await work(shop);
  for (const { cwd, text } of byNode) expect(await start(shop, { cwd })).toMatchObject({ byShell: true, text });
  renameSync(shop.dir, `${shop.dir}-moved`);
  symlinkSync(`${shop.dir}-moved`, shop.dir);
  expect((await start(shop)).text).toContain("moved or renamed");
});

test("an upgrade of cpr shows at once, and renews a start file of the last release", async () => {
  const { shop } = await prepared();
  const { machine } = shop;
  cpSync(dirname(CPR), machine.path("dist"), { recursive: true });
  symlinkSync(`${dirname(CPR)}/../node_modules`, machine.path("node_modules"));
  const copy = machine.path("dist/cpr.cjs");
  const released = `node=${process.execPath}\nscript=${copy}\nif [ -f "$script" ]; then\n  exec "$node" "$script" "$@"\nfi\n`;
  machine.home.write({ "cpr/state/start.sh": released });
  await start(shop, { fields: { hook_event_name: "SessionEnd" } });
  await shop.idle();
  expect((await start(shop)).byShell).toBe(true);
  const reply = JSON.stringify({ hookSpecificOutput: { additionalContext: "The next version" } });
  machine.write({ "dist/cpr.cjs": `console.log(${JSON.stringify(reply)})` });
  expect((await start(shop)).text).toBe("The next version");
});

test("the first prompt brings a missed session and a pull, once, and no reminder repeats the ready brief", async () => {
  const box = sandbox();
  const env = { ...AUTO, CPR_REMOTE: box.path("remote") };
  mkdirSync(box.path("remote"));
  const { shop } = await prepared(box.machine("ana", "laptop", env));
  await shop.cpr("remember", "The zeppelin hangar opens with the quagga key");
  await shop.idle();
  const quiet = await start(shop);
  expect(quiet).toMatchObject({ byShell: true, text: expect.stringContaining("quagga") });
  const question = "Which key opens the zeppelin hangar?";
  expect(await prompt(shop, quiet.id, question)).toBe("");
  expect(await prompt(shop, "never-started", question)).toContain("quagga");

  const { project } = JSON.parse(shop.read(".cprrc"));
  const desk = box.machine("ana", "desk", { CPR_REMOTE: env.CPR_REMOTE }).project({}, { project });
  await desk.cpr("sync");
  await desk.cpr("remember", "Refunds take three days");
  await desk.cpr("sync");
  new Transcript({ sessionId: sessionId(2) }).wait(3600).prompt("Rename the invoices").reply("Renamed.").save(shop);
  const { id, byShell } = await start(shop);
  expect(byShell).toBe(true);
  const changes = await prompt(shop, id);
  expect(changes).toMatch(/^# cpr memory: what changed/);
  for (const news of ["Refunds take three days", "Rename the invoices"]) expect(changes).toContain(news);
  expect(changes).not.toContain("Prices are in cents");
  expect(await prompt(shop, id)).toBe("");
  const resumed = await start(shop, { id, fields: { source: "resume" } });
  expect(resumed.text).toBe("");
  await shop.idle();

  await desk.cpr("remember", "Returns are free");
  await desk.cpr("sync");
  await work(shop);
  expect((await start(shop)).text).toMatch(/Returns are free.*Changed elsewhere/s);
  await shop.idle();
}, 60_000);

test("a session that ends without a prompt still has the missed ones captured", async () => {
  const { shop } = await prepared();
  new Transcript({ sessionId: sessionId(2) }).prompt("Rename the invoices").reply("Renamed.").save(shop);
  const { id, byShell } = await start(shop);
  expect(byShell).toBe(true);
  await shop.hook("SessionEnd", { session_id: id });
  await shop.idle();
  expect((await start(shop)).text).toContain("Rename the invoices");
});

test("of two installed copies of the hook only one answers, whichever is first", async () => {
  const { shop } = await prepared();
  const plugin = { env: { CLAUDE_PLUGIN_ROOT: "/plugins/cpr" } };
  const { id, byShell } = await start(shop);
  expect(byShell).toBe(true);
  expect((await shop.hook("SessionStart", { session_id: id, source: "startup" }, plugin)).context).toBe("");
  expect((await shop.hook("SessionStart", { session_id: "c", source: "startup" }, plugin)).context).toContain("cents");
  expect((await start(shop, { id: "c" })).text).toBe("");
});

test("a ready brief is private, holds no key, and a purge clears it", async () => {
  const box = sandbox();
  const key = Buffer.alloc(32, 7).toString("base64url");
  const { shop } = await prepared(box.machine("ana", "laptop", { CPR_KEY: key }));
  const { home } = shop.machine;
  const { id, byShell } = await start(shop);
  expect(byShell).toBe(true);
  const stored = () => JSON.stringify([home.snapshot(READY), shop.snapshot(".cpr/.state/cache/hooks", null)]);
  expect(stored()).toContain("Prices are in cents");
  expect(stored()).not.toContain(key);
  const paths = [READY, ...Object.keys(home.snapshot(READY)).map((name) => `${READY}/${name}`)];
  for (const path of [...paths.map((each) => home.path(each)), shop.path(`.cpr/.state/cache/hooks/given.${id}`)])
    expect(statSync(path).mode & 0o077, path).toBe(0);
  await shop.cpr("purge", "Prices are in cents", "--yes");
  expect(stored()).not.toContain("Prices are in cents");
  expect((await start(shop)).text).not.toContain("Prices are in cents");
});

test("a purge that the first prompt pulls is not quoted back, and leaves nothing in the session's marks", async () => {
  const box = sandbox();
  const env = { CPR_REMOTE: box.path("remote") };
  mkdirSync(env.CPR_REMOTE);
  const { shop } = await prepared(box.machine("ana", "laptop", { ...AUTO, ...env }));
  const desk = box.machine("ana", "desk", env).project({}, { project: JSON.parse(shop.read(".cprrc")).project });
  await desk.cpr("sync");
  for (const text of ["in cents", "the totals"]) await desk.cpr("purge", text, "--yes");
  const { id, byShell } = await start(shop);
  expect(byShell).toBe(true);
  const changes = await prompt(shop, id);
  expect(changes).toContain("Prices are [purged]");
  expect(changes + JSON.stringify(shop.snapshot(".cpr/.state/cache/hooks", null))).not.toMatch(/in cents|the totals/);
}, 60_000);

test("a copy of the project gets nothing, and a damaged script leaves the start to Node", async () => {
  const { shop, byNode } = await prepared();
  const { machine } = shop;
  cpSync(shop.dir, machine.path("clone"), { recursive: true, preserveTimestamps: true });
  cpSync(machine.home.path(READY), machine.path("clone/.cpr/.state/ready"), { recursive: true });
  const inClone = await start(new TestProject(machine.path("clone"), machine));
  expect(inClone.text).not.toContain("cents");

  const [name, script] = Object.entries(machine.home.snapshot(READY)).find(([each]) => each.endsWith(".sh"));
  for (const length of [script.indexOf("\n") + 1, script.indexOf("umask"), script.length - 30]) {
    machine.home.write({ [`${READY}/${name}`]: script.slice(0, length) });
    expect((await start(shop)).text).toBe(byNode.text);
  }
});

test("no ready brief is kept in a project that has a plugin", async () => {
  const { shop } = await prepared();
  shop.write({ "own.mjs": 'export default { name: "own", apiVersion: 1 };' });
  shop.write({ ".cprrc": { ...JSON.parse(shop.read(".cprrc")), plugins: ["./own.mjs"] } });
  await shop.cpr("trust", "--yes");
  await work(shop);
  expect(await start(shop)).toMatchObject({ byShell: false, text: expect.stringContaining("cents") });
});
