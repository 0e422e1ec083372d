import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const session_id = sessionId(99);
const failed = async (shop, command, error, fields = {}) =>
  (
    await shop.hook("PostToolUseFailure", {
      session_id,
      tool_name: "Bash",
      tool_input: { command },
      error: `Exit code 1\n${error}`,
      ...fields,
    })
  ).context;
const aboutTo = (shop, tool_name, tool_input) => shop.hook("PreToolUse", { session_id, tool_name, tool_input });
const running = async (shop, command) => (await aboutTo(shop, "Bash", { command })).context;
const editing = async (shop, path) => (await aboutTo(shop, "Edit", { file_path: shop.path(path) })).context;
const asking = async (shop, prompt) => (await shop.hook("UserPromptSubmit", { session_id, prompt })).context;

const ERROR = "Error: Cannot find module '/home/ana/shop/generated/prisma-client.js' (line 14)";
const fixed = () =>
  new Transcript()
    .prompt("Build it")
    .fail("npm run build", ERROR)
    .edit("prisma/schema.prisma")
    .bash("npm run build", "ok");

test("an error that an earlier session fixed brings up what worked, once, and not in that session itself", async () => {
  const shop = project();
  await shop.cpr("capture", fixed().save(shop));
  const again = "Error: Cannot find module '/srv/other/generated/prisma-client.js' (line 93)";
  expect(await failed(shop, "npm run build", again, { session_id: sessionId(1) })).toBe("");
  expect(await failed(shop, "npm run build", "Error: Cannot find module './router.js'")).toBe("");
  expect(await failed(shop, "npm start", again)).toMatch(
    /^cpr memory: In a session on 2026-03-05, .*after editing prisma\/schema\.prisma/,
  );
  expect(await failed(shop, "npm start", again)).toBe("");
});

test("a fix from long ago is found too, once the worker has run", async () => {
  const shop = project();
  fixed().save(shop);
  for (let number = 2; number < 9; number++) {
    new Transcript({ sessionId: sessionId(number), start: `2026-06-0${number}T10:00:00Z` })
      .prompt(`Task ${number}`)
      .reply("Done.")
      .save(shop);
  }
  await shop.hook("SessionStart", { session_id });
  await shop.idle();
  expect(await failed(shop, "npm run build", ERROR)).toContain("prisma/schema.prisma");
});

test("an error in general words counts only for the same command", async () => {
  const shop = project();
  const general = "AssertionError: Expected values to be strictly equal";
  await shop.cpr(
    "capture",
    new Transcript().prompt("Test").fail("npm test", general).edit("a.js").bash("npm test").save(shop),
  );
  expect(await failed(shop, "node check.js", general)).toBe("");
  expect(await failed(shop, "npm test", general)).toContain("a.js");
});

test("a command or file that a decision in force or a failed attempt names is mentioned, without blocking", async () => {
  const shop = project({
    ".cpr/knowledge/failures/db.md":
      '### ❌ "Reset the database"\n**Problem**: prisma migrate reset wiped the seed data\n',
  });
  await shop.cpr("decide", "Keep src/legacy/tax.ts as it is", "--why", "Audited");
  await shop.cpr("decide", "Deploy with `make ship`");
  await shop.cpr("decide", "Deploy from CI", "--supersedes", "make ship");

  const { code, stdout } = await aboutTo(shop, "Bash", { command: "cd api && npx prisma migrate reset --force" });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      additionalContext: expect.stringContaining("wiped the seed data"),
    },
  });
  expect(await editing(shop, "src/legacy/tax.ts")).toContain("Audited");
  for (const silent of [
    running(shop, "npx prisma migrate reset"),
    running(shop, "npx prisma migrate deploy"),
    running(shop, "make ship"),
    running(shop, "cat src/legacy/tax.ts"),
    editing(shop, "src/new/tax.ts"),
  ]) {
    expect(await silent).toBe("");
  }
});

test("a command that the last session left failing is mentioned before it is run again", async () => {
  const shop = project();
  await shop.cpr(
    "capture",
    new Transcript().prompt("Ship").fail("./deploy.sh staging", "fatal: quota exceeded for region").save(shop),
  );
  expect(await running(shop, "./deploy.sh staging 2>&1 | tail -5")).toMatch(/quota exceeded.*not resolved/);
});

test("a prompt about a topic file gets its text, and any other prompt nothing", async () => {
  const shop = project({
    ".cpr/topics/billing.md": "- Invoices are numbered by the ledger service\n",
    ".cpr/topics/testing.md": "- Snapshots live beside the fixtures\n",
    "docs/agent/release-process.md": "Tag, then publish.\n",
  });
  expect(await asking(shop, "Please add a test for the footer")).toBe("");
  expect(await asking(shop, "<task-notification>billing is done</task-notification>")).toBe("");
  expect(await asking(shop, "How does billing work here?")).toMatch(
    /^- Invoices are numbered by the ledger service \(\.cpr\/topics\/billing\.md, \w{6}\)$/m,
  );
  expect(await asking(shop, "More on billing")).toBe("");
  expect(await asking(shop, "walk me through the release process")).toContain(
    "Tag, then publish. (docs/agent/release-process.md:1)",
  );
});

test("each sub-agent is given L1 and nothing else", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n", ".cpr/TODO.md": "- [ ] Rotate keys\n" });
  await shop.cpr("remember", "--user", "Short answers");
  for (const agent_id of ["a1", "a2"]) {
    const { context } = await shop.hook("SubagentStart", { session_id, agent_id });
    expect(context).toMatch(/Short answers[\s\S]*cents$/);
  }
  shop.write({ ".cpr/MEMORY.md": "- Prices are in euros\n" });
  expect((await shop.hook("SubagentStart", { session_id, agent_id: "a3" })).context).toMatch(/euros$/);
});

test("each kind of recall has a switch", async () => {
  const files = {
    ".cpr/MEMORY.md": "- fact\n",
    ".cpr/topics/billing.md": "- Invoices are monthly\n",
    ".cpr/DECISIONS.log": "[2026-01-01] Never `make ship`\n",
  };
  for (const off of ["fixes", "warnings", "topics", "subagents"]) {
    const shop = project(files, { recall: { [off]: false } });
    await shop.cpr("capture", fixed().save(shop));
    const said = {
      fixes: await failed(shop, "npm run build", ERROR),
      warnings: await running(shop, "make ship"),
      topics: await asking(shop, "billing"),
      subagents: (await shop.hook("SubagentStart", { session_id, agent_id: "a" })).context,
    };
    expect(Object.keys(said).filter((kind) => !said[kind])).toEqual([off]);
  }
});
