import { readFileSync, rmSync } from "node:fs";
import Database from "libsql";
import { expect, test } from "vitest";
import { DATA_DIR, OpenCodeSession } from "../support/opencode-session.ts";
import { project } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const stored = (shop) => Object.values(shop.snapshot(".cpr/private")).join("\n");

async function capture(shop, session: OpenCodeSession) {
  session.save(shop.machine.home);
  const result = await shop.run(["capture"]);
  expect(result.code, result.stderr).toBe(0);
  return { ...result, text: stored(shop) };
}

const fixTotals = (directory: string) =>
  new OpenCodeSession(directory)
    .prompt('"Fix the \\"total\\" test"')
    .bash("npm test", "Error: total is 5", 1)
    .edit("total.js")
    .bash("npm test", "ok")
    .reply("It added where it should multiply.");

test("the database, an export and an old client's files give the same log", async () => {
  const [fromDatabase, fromExport, fromFiles] = [project(), project(), project()];
  const { text } = await capture(fromDatabase, fixTotals(fromDatabase.dir));
  expect(text).toContain('- Fix the "total" test');
  expect(text).toMatch(/`npm test`\n.*total is 5/);
  expect(text).toContain("total.js");

  fromExport.write({ "saved.json": `\uFEFF${fixTotals("/home/ben/shop").exported().replaceAll("\n", "\r\n")}` });
  await fromExport.cpr("capture", "saved.json");
  fixTotals(fromFiles.dir).saveAsFiles(fromFiles.machine.home);
  await fromFiles.cpr("capture");
  // No record names the branch, so it is known only where the session ran.
  expect(stored(fromExport)).toBe(text.replace("- **Branch:** main\n", ""));
  expect(stored(fromFiles)).toBe(text);
});

test("an export that was cut short is refused, and says how to make it again", async () => {
  const shop = project({ "cut.json": fixTotals("/shop").exported().slice(0, 900) });
  const { code, stderr } = await shop.run(["capture", "cut.json"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/cut\.json is not a whole export.*opencode export/);
});

test("only this project's sessions are captured, and the client's database is not written to", async () => {
  const shop = project();
  const { home } = shop.machine;
  new OpenCodeSession(`${shop.dir}-other`, "ses_other").prompt("Another project's work").save(home);
  fixTotals(shop.dir).save(home);
  const before = readFileSync(home.path(DATA_DIR, "opencode.db"));
  const { sessions } = await shop.json("capture");
  expect(sessions.map(({ sessionId }) => sessionId)).toEqual(["ses_first"]);
  expect(readFileSync(home.path(DATA_DIR, "opencode.db")).equals(before)).toBe(true);
  expect(await shop.cpr("capture")).toContain("Nothing new");
});

test("a turn that was undone is marked as abandoned, until it is redone", async () => {
  const shop = project();
  const session = fixTotals(shop.dir).prompt("Rewrite it in Rust").reply("Rewritten.");
  const abandoned = /abandoned.*Rewrite it in Rust|Rewrite it in Rust.*abandoned/i;
  expect((await capture(shop, session.undo())).text).toMatch(abandoned);
  await capture(shop, session.update({ revert: undefined }));
  expect(await shop.cpr("resume")).toMatch(/Rewrite it in Rust[\s\S]*Rewritten\./);

  const { text } = await capture(shop, session.undo().dropUndone().prompt("Add a test instead").reply("Added."));
  expect(text).not.toContain("- Rewrite it in Rust");
  expect(text).toContain("- (correction) Add a test instead\n");

  rmSync(shop.path(".cpr/.state/capture"), { recursive: true });
  const again = await capture(shop, session.prompt("And commit"));
  expect(again.text).not.toMatch(/\(abandoned\)\n\n\*\*User:\*\*\n> Add a test/);
});

test("doctor says when a newer client's sessions give nothing", async () => {
  const shop = project();
  const session = new OpenCodeSession(shop.dir);
  await capture(
    shop,
    session
      .message({ role: "user" }, [{ type: "hologram" }])
      .step()
      .part({ type: "hologram" })
      .finish(),
  );
  expect((await shop.run(["doctor"])).stdout).toMatch(/OpenCode.*2 .*records/);
});

test("an older export of a captured session takes nothing back", async () => {
  const shop = project();
  const session = fixTotals(shop.dir);
  shop.write({ "old.json": session.exported() });
  const { text } = await capture(shop, session.prompt("Now add refunds").reply("Refunds are in."));
  await shop.cpr("capture", "old.json");
  expect(stored(shop)).toBe(text);
});

test("a killed session keeps its sub-agent's work, and goes on past the call that never ended", async () => {
  const shop = project();
  const session = new OpenCodeSession(shop.dir).prompt("Mend the cart");
  const state = { status: "running", input: {}, metadata: { sessionId: "ses_child" }, time: { start: 1 } };
  session.step().part({ type: "tool", tool: "task", state });
  new OpenCodeSession(shop.dir, "ses_child", session).prompt("Orders for the sub-agent").edit("cart.js");
  expect((await capture(shop, session)).text).toContain("cart.js");
  const { text } = await capture(shop, session.prompt("Carry on").reply("The cart is mended."));
  expect(text).toContain("The cart is mended.");
  expect(text).not.toContain("Orders for the sub-agent");
});

test("a prompt typed while a command runs does not hide that command's result", async () => {
  const shop = project();
  const session = new OpenCodeSession(shop.dir).prompt("Build it");
  let queued = 0;
  session.tool("bash", { command: "make" }, { metadata: { output: "Error: no rule", exit: 2 } }, () => {
    session.prompt("Then lint it").messages.pop();
    queued = session.writes.length;
  });
  session.save(shop.machine.home, queued);
  await shop.cpr("capture");
  const { text } = await capture(shop, session);
  expect(text).toMatch(/`make`\n.*no rule/);
  expect(text).toContain("Then lint it");
});

test("answers, refusals, tasks, patches and outside tools are captured", async () => {
  const shop = project();
  const refused = "The user rejected permission to use this specific tool call with the following feedback: use pnpm";
  const patchText = "*** Begin Patch\n*** Add File: src/tax.js\n+1\n*** Update File: src/cart.js\n*** End Patch";
  const todos = [
    { content: "Write the docs", status: "pending" },
    { content: "Read the code", status: "completed" },
  ];
  const session = new OpenCodeSession(shop.dir)
    .prompt("Add tax")
    .tool("question", { questions: [{ question: "Which rate?" }] }, { metadata: { answers: [["Reduced"]] } })
    .tool("bash", { command: "npm install" }, { error: refused })
    .tool("bash", { command: "npm run e2e" }, { error: "Tool execution aborted" })
    .tool("apply_patch", { patchText }, { output: "Success." })
    .tool("todowrite", { todos }, { output: "" })
    .tool("tracker_create_ticket", {}, { error: "Error: the project is archived" })
    .update({ title: "Tax for the cart" });
  const { text } = await capture(shop, session);
  const wanted = ["Which rate? → Reduced", "use pnpm", "src/tax.js", "src/cart.js", "Write the docs", "is archived"];
  for (const part of [...wanted, "Tax for the cart"]) expect(text).toContain(part);
  expect(text).not.toMatch(/e2e|Read the code/);
});

test("what the client, a command's template or cpr put into a session is not captured", async () => {
  const shop = project();
  const output = "Error: no table\n\n<cpr-memory>\ncpr memory: INJECTED\n</cpr-memory>";
  const session = new OpenCodeSession(shop.dir)
    .prompt("TEMPLATE", { metadata: { cprCommand: "/cpr:resume" } })
    .reply("ECHO of the brief")
    .prompt("TEMPLATE", { metadata: { cprCommand: "/review the cart" } })
    .part({ type: "text", text: "INJECTED", synthetic: true })
    .tool("bash", { command: "npm test" }, { output, metadata: { exit: 1 } })
    .prompt("Describe this picture")
    .compact("A picture was too large.", true)
    .prompt("Describe this picture")
    .reply("It shows a cart.");
  const { text } = await capture(shop, session);
  expect(text).not.toMatch(/TEMPLATE|ECHO|INJECTED/);
  for (const part of ["/review the cart", "no table", "A picture was too large."]) expect(text).toContain(part);
  expect(text.match(/^> Describe this picture$/gm)).toHaveLength(1);
});

test("an approved plan is captured, but no other file that a session names as one", async () => {
  const shop = project({ ".opencode/plans/1-calm-otter.md": "Keep prices in cents.", "notes.md": "UNRELATED" });
  const session = new OpenCodeSession(shop.path("src")).prompt("Plan the prices");
  for (const path of [".opencode/plans/1-calm-otter.md", "notes.md"]) {
    session.prompt(`The plan at ${path} has been approved, you can now edit files.`, { synthetic: true });
  }
  const { text } = await capture(shop, session);
  expect(text).toContain("Keep prices in cents.");
  expect(text).not.toContain("UNRELATED");
});

test("unknown and damaged records are skipped, and the damage is reported", async () => {
  const shop = project();
  const session = fixTotals(shop.dir).part({ type: "hologram" }).part({ type: "text" });
  session.writes.at(-1)[4] = "{not json";
  const { stderr, text } = await capture(shop, session.prompt("And then?"));
  expect(stderr).toContain("skipped 1 damaged record");
  expect(text).toContain("And then?");
});

test("a database that cannot be read is reported, and other agents' sessions are still captured", async () => {
  const shop = project();
  shop.machine.home.write({
    [`${DATA_DIR}/opencode.db`]: "not a database, but long enough to be read as one".repeat(9),
  });
  new Transcript().prompt("Work in another agent").save(shop);
  await shop.run(["capture"]);
  expect((await shop.run(["doctor"])).stdout).toMatch(/opencode\.db cannot be read/);
  expect(stored(shop)).toContain("Work in another agent");
});

test("a session of `opencode run` counts as scripted until a person takes it up", async () => {
  const shop = project();
  const permission = ["question", "plan_enter", "plan_exit"].map((name) => ({
    permission: name,
    pattern: "*",
    action: "deny",
  }));
  const session = new OpenCodeSession(shop.dir).update({ permission }).prompt("Fix the totals").reply("Done.");
  expect((await capture(shop, session.prompt('"Is anything left?"').reply("No."))).text).toContain(
    "**Run by:** a script",
  );
  expect((await capture(shop, session.prompt("Now add tax").reply("Added."))).text).not.toContain("Run by");
});

test("a database from before sessions had permissions is read", async () => {
  const shop = project();
  fixTotals(shop.dir).save(shop.machine.home);
  const database = new Database(shop.machine.home.path(DATA_DIR, "opencode.db"));
  database.exec("ALTER TABLE session DROP COLUMN permission");
  database.close();
  await shop.cpr("capture");
  expect(stored(shop)).toContain('- Fix the "total" test');
  expect(stored(shop)).not.toContain("Run by");
});
