import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { mcpSession } from "../support/mcp.ts";
import { CPR, REPO, runProcess } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { RULE, said } from "./sessions.ts";

const digest = (...lessons) => ({
  ".cpr/private/sessions/2026-03-01-10_00-work.md": `# Session Log: 2026-03-01 10:00 - work

- **Session:** one
- **Last activity:** 2026-03-01T10:00:00Z

## Lessons

${lessons.map((lesson) => `- ${lesson}`).join("\n")}
`,
});

test("review offers contradictions, repeats, stale entries and new lessons, each once", async () => {
  const shop = project({
    ...digest("(rule, user) The API listens on port 8080", "(cause, agent) Totals drift because floats round"),
    ".cpr/MEMORY.md": "- The API listens on port 3000\n- Mail is sent by src/mail.ts\n",
    ".cpr/NOTES.md": "## 2020-01-01\n\n**Blockers**:\n- No staging database\n",
  });
  await said(shop, 2, RULE);
  await said(shop, 3, RULE);
  const { items } = await shop.json("review");
  expect(items).toMatchObject([
    { reason: "contradiction", kind: "lesson", other: { text: "The API listens on port 3000" } },
    { reason: "repeated", why: "said in 2 sessions" },
    { reason: "stale", why: "src/mail.ts is gone" },
    { reason: "stale", kind: "blocker" },
    { reason: "new", lesson: { kind: "cause", sharedTo: ".cpr/NOTES.md" } },
  ]);
  const [port, rule, mail, blocker, cause] = items.map(({ id }) => id);
  await shop.cpr(
    "review",
    "--keep",
    port,
    rule,
    mail,
    "--drop",
    cause,
    "--reword",
    blocker,
    "--text",
    "No test database",
  );
  await said(shop, 4, RULE);
  expect(await shop.cpr("review")).toBe("Nothing to review.\n");
  expect(shop.read(".cpr/NOTES.md")).toContain("No test database");
});

test("a shared lesson is shown whole, and goes to the team's file for its kind", async () => {
  const files = {
    "(rule, user) Never push on Fridays": "MEMORY.md",
    "(decision, agent) Queue mail in Postgres, to run one server fewer": "DECISIONS.log",
    "(dead-end, agent) Sharding by customer did not work": "knowledge/failures/general.md",
    "(open, agent) The export still needs paging": "TODO.md",
    "(cause, agent) Totals drift because floats round": "NOTES.md",
  };
  const shop = project(digest(...Object.keys(files)));
  const report = async (...flags) => (await shop.cpr("report", "-o", "page.html", ...flags)) && shop.read("page.html");
  expect(await report("--private")).toMatch(/id="lessons".*Never push on Fridays/s);
  expect(await report()).not.toContain("Fridays");

  const reply = await shop.cpr("review", "--share", ...(await shop.json("review")).items.map(({ id }) => id));
  for (const [lesson, file] of Object.entries(files)) {
    const text = lesson.replace(/^\(.*?\) /, "");
    expect(reply).toContain(text);
    expect(shop.read(`.cpr/${file}`)).toContain(text);
  }
  expect((await shop.json("review")).items).toEqual([]);
});

test.runIf(process.platform === "linux")("on a terminal the keyboard picks what to do", async () => {
  const shop = project(digest("(rule, user) Never push on Fridays"));
  const command = `stty cols 100 rows 40; '${process.execPath}' '${CPR}' review`;
  const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: shop.dir, env: shop.machine.env });
  const keys = [
    ["Stop", "\u001b[B\r"],
    ["The team will read", " or Sundays\r"],
  ];
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
    if (keys[0] && screen.includes(keys[0][0])) child.stdin.write(keys.shift()[1]);
  });
  await once(child, "close");
  expect(screen).toContain("All reviewed");
  expect(shop.read(".cpr/MEMORY.md")).toContain("- Never push on Fridays or Sundays");
});

test("an agent corrects memory over MCP, by the ids that resume gives", async () => {
  const shop = project({
    ".cpr/MEMORY.md": "- The API listens on port 3000\n",
    ".cpr/TODO.md": "- [ ] Feed the wombat\n",
  });
  const mcp = await mcpSession(shop);
  const call = async (tool, input = {}) => (await mcp.call(tool, input)).text;
  const id = (await call("record", { kind: "discovery", text: "The API listens on port 8080" })).match(
    /contradict (\w+)/,
  )[1];
  expect(await call("resume")).toContain(id);
  expect(await call("edit", { id, text: "The API has no port" })).toContain("It was: The API listens on port 3000");
  expect(await call("record", { kind: "fact", text: "It is a socket", supersedes: id })).toContain(`replaces ${id}`);
  expect(await call("todo", { action: "drop", task: "wombat" })).toContain("Dropped task");
  await call("forget", { target: "socket" });
  expect(await call("resume")).not.toMatch(/socket|wombat|3000|no port/);
  await call("forget", { target: "wombat", undo: true });
  await mcp.close();
  expect(shop.read(".cpr/TODO.md")).toBe("- [ ] Feed the wombat\n");
});

test("so does a script, and search marks what is left", async () => {
  const shop = project();
  await said(shop, 1, RULE);
  const script = `const memory = await (await import(process.argv[1])).openProject();
    const marks = async () => (await memory.search("pnpm")).map(({ mark }) => mark ?? "live");
    const before = await marks();
    const { kind } = await memory.forget("pnpm");
    console.log(JSON.stringify([before, kind, await marks()].map((each) => [...new Set([each].flat())])))`;
  const args = ["--input-type=module", "-e", script, `${REPO}/dist/library.cjs`];
  const { stdout } = await runProcess(process.execPath, args, { cwd: shop.dir, env: shop.machine.env });
  expect(JSON.parse(stdout)).toEqual([["live"], ["lesson"], ["forgotten"]]);
});
