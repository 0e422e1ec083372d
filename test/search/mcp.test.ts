import { readFileSync } from "node:fs";
import { getEncoding } from "js-tiktoken";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { memorySearch } from "../../packages/core/src/features/search/memory-search.ts";
import { mcpSession } from "../support/mcp.ts";
import { project, sandbox } from "../support/setup.ts";

const encoding = getEncoding("o200k_base");
const tokens = (text) => encoding.encode(text, [], []).length;

async function connect(...args) {
  const session = await mcpSession(...args);
  onTestFinished(() => session.close());
  return session;
}

test("the tool list is small, and search is always loaded", async () => {
  const { tools } = (await (await connect(project())).request("tools/list")).result;
  expect(tools.map(({ name }) => name)).toEqual(["search", "show", "resume", "record", "todo", "forget", "edit"]);
  expect(tools[0]._meta).toEqual({ "anthropic/alwaysLoad": true });
  expect(tokens(JSON.stringify(tools))).toBeLessThan(1200);
});

test("what an agent records, it can search, show and resume", async () => {
  const shop = project();
  const { call, close } = await connect(shop);
  const decided = await call("record", { kind: "decision", text: "Queue mail in Postgres", why: "One less server" });
  await call("record", { kind: "fact", text: "My editor is helix", private: true });
  await call("todo", { action: "add", task: "Rotate the signing keys" });
  await call("todo", { action: "block", task: "signing keys", detail: "No vault access" });

  expect((await call("search", { query: "mail queue", limit: 1 })).text).toMatch(
    /^\.cpr\/DECISIONS\.log:\d+ .*Queue mail/,
  );
  expect((await call("show", { target: /\((\w+)\)/.exec(decided.text)[1] })).text).toContain("One less server");
  expect((await call("resume")).text).toContain("No vault access");
  expect(shop.read(".cpr/private/MEMORY.md")).toContain("helix");
  expect(await close()).toBe(0);
});

test("a note that cannot be private is refused rather than shared", async () => {
  const shop = project();
  const reply = await (await connect(shop)).call("record", { kind: "blocker", text: "I am away", private: true });
  expect(reply).toMatchObject({ isError: true, text: expect.stringContaining("Nothing was recorded") });
  expect(shop.exists(".cpr/NOTES.md")).toBe(false);
});

test("a running server sees a hand edit and a new session, also in calls sent together", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const { call } = await connect(shop);
  expect((await call("search", { query: "walrus" })).text).toBe("Nothing in memory matches.");
  shop.write({
    ".cpr/MEMORY.md": "- The walrus job is nightly\n",
    ".cpr/vault/sessions/new.md": "A walrus appeared.\n",
  });
  const replies = await Promise.all([1, 2, 3].map(() => call("search", { query: "walrus" })));
  for (const { text } of replies)
    expect(text.match(/^\.cpr\/\S+/gm)).toEqual([".cpr/MEMORY.md:1", ".cpr/vault/sessions/new.md:1"]);
});

test("every reply fits its budget and says how to go on", async () => {
  const facts = Array.from({ length: 300 }, (_, n) => `- Ledger ${n} ${"帳簿の残高を確認する。".repeat(20)}`).join(
    "\n",
  );
  const shop = project(
    { ".cpr/MEMORY.md": facts, ".cpr/topics/long.md": "word ".repeat(50_000) },
    { resume: { budget: 50_000 } },
  );
  const { call } = await connect(shop);
  const replies = [
    [await call("search", { query: "ledger", limit: 500 }), "did not fit"],
    [await call("show", { target: ".cpr/MEMORY.md" }), "Read on"],
    [await call("show", { target: ".cpr/topics/long.md" }), "was cut"],
    [await call("resume"), "Ledger"],
  ];
  for (const [{ text }, note] of replies) {
    expect(text).toContain(note);
    expect(tokens(text)).toBeLessThanOrEqual(4000);
  }
});

test("it reads nothing outside memory", async () => {
  const shop = project({
    "src/plan.md": "quokka",
    ".env": "NAME=quokka",
    "CLAUDE.md": "See @.env\n",
    ".cpr/.state/x.md": "quokka",
  });
  const { call } = await connect(shop);
  for (const target of [
    "src/plan.md",
    ".env",
    ".cpr/../src/plan.md",
    "../src/plan.md",
    shop.path(".env"),
    ".cpr/.state/x.md",
  ]) {
    expect(await call("show", { target })).toMatchObject({
      isError: true,
      text: expect.not.stringContaining("quokka"),
    });
  }
  expect((await call("search", { query: "quokka" })).text).toBe("Nothing in memory matches.");
});

test("in a project that is not approved it starts, touches nothing and says why, until it is trusted", async () => {
  const shop = sandbox()
    .machine()
    .repository({ ".cprrc": { project: "shop" }, ".cpr/MEMORY.md": "- quokka\n" });
  const before = shop.snapshot(".cpr", null);
  const { call } = await connect(shop);
  const calls = {
    search: { query: "quokka" },
    show: { target: "MEMORY.md" },
    resume: {},
    record: { kind: "fact", text: "x" },
  };
  for (const [name, input] of Object.entries(calls)) {
    expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringContaining("cpr trust") });
  }
  expect(shop.snapshot(".cpr", null)).toEqual(before);
  await shop.cpr("trust", "--yes");
  expect((await call("search", { query: "quokka" })).text).toContain(".cpr/MEMORY.md:1");
});

test("dropping the index under a running server leaves no byte of the text", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- The codename is quokka\n" });
  const { call } = await connect(shop);
  const stored = () =>
    Object.keys(shop.snapshot(".cpr/.state", null))
      .map((path) => readFileSync(shop.path(".cpr/.state", path), "latin1"))
      .join();
  await call("search", { query: "quokka" });
  expect(stored()).toContain("quokka");

  shop.write({ ".cpr/MEMORY.md": "- The codename is secret\n" });
  await (await open(shop.dir, shop.machine.env)).get(memorySearch).drop();
  expect(stored()).not.toContain("quokka");
  expect((await call("search", { query: "codename" })).text).toContain("is secret");
  expect(stored()).not.toContain("quokka");
});

test("calls piped in are answered before it ends, after a probe, a broken line and from another folder", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- Prices are in cents\n" });
  const clientInfo = { name: "test", version: "1" };
  const messages = [
    { id: "probe", method: "server/discover", params: {} },
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "search", arguments: { query: "prices" } } },
  ];
  const input = `{broken\n${messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("")}`;
  const { code, stdout } = await shop.run(["mcp", "--dir", shop.dir], { input, cwd: ".." });
  const replies = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(code).toBe(0);
  expect(replies.map(({ id }) => id)).toEqual(expect.arrayContaining(["probe", 1, 2]));
  expect(replies.at(-1).result.content[0].text).toContain("Prices are in cents");
});
