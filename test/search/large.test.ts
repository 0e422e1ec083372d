import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test, vi } from "vitest";
import { mcpSession } from "../support/mcp.ts";
import type { TestProject } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { found } from "./searching.ts";

const day = (n: number) => new Date(Date.UTC(2020, 0, 1 + n)).toISOString().slice(0, 10);
const many = (count: number, file: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => file(n)));

/** More than a search indexes before it answers. The oldest was written last, as a pull may do. */
function backlog() {
  const filler = "Nothing more was said of it.\n".repeat(5500);
  const logs = many(24, (n) => [`.cpr/vault/sessions/${day(23 - n)}.md`, `A walrus\n${filler}`]);
  return project({ ...logs, ".cpr/MEMORY.md": "- The walrus is ours\n" });
}

async function worked(shop: TestProject) {
  await shop.hook("SessionEnd");
  await shop.idle();
}

test("a first search of a large store answers from the entries and the newest sessions, says so, and the rest follows", async () => {
  const shop = backlog();
  const { code, stdout, stderr } = await shop.run(["search", "walrus", "--json", "--limit", "50"]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Only 3 of 25 files were searched.* --wait/)]);
  expect(JSON.parse(stdout)).toMatchObject({
    results: ["MEMORY", day(23), day(22)].map((name) => ({ path: expect.stringContaining(name) })),
    partial: { indexed: 3, total: 25 },
  });
  await shop.idle();
  const after = await shop.run(["search", "walrus", "--json", "--limit", "50"]);
  expect([after.stderr, Object.keys(JSON.parse(after.stdout))]).toEqual(["", ["results"]]);
  expect(JSON.parse(after.stdout).results).toHaveLength(25);
  expect(shop.exists(".cpr/.state/hook.log")).toBe(false);
});

test("MCP and the library say that a search is partial, a new entry shows meanwhile, and one that waits is whole", async () => {
  // A worker that is busy elsewhere.
  const shop = backlog().write({ ".cpr/.state/worker.pid": String(process.pid) });
  const server = await mcpSession(shop);
  expect((await server.call("search", { query: "narwhal" })).text).toMatch(/^\(Only 3 of 25 .*\nNothing in those/);
  expect((await server.call("resume", { topic: "walrus" })).text).toContain('may lack older sessions about "walrus"');
  await server.close();

  shop.write({ ".cpr/MEMORY.md": "- The narwhal is ours\n" });
  const warnings = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const memory = await createRequire(import.meta.url)("cpr-memory").openProject(shop.dir, { env: shop.machine.env });
  const some = await memory.search("narwhal");
  expect([some.length, some.partial]).toEqual([1, { indexed: 3, total: 25 }]);
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining("Only 3 of 25"), "CprWarning");
  warnings.mockRestore();
  const all = await memory.search("walrus", { wait: true, limit: 50 });
  expect([all.length, all.partial]).toEqual([24, undefined]);
});

test("what was taken out of an old session by hand is not shown, even before the worker has run", async () => {
  const log = ".cpr/vault/sessions/log.md";
  const shop = project({ [log]: "A badger called Otto\n" });
  await worked(shop);
  expect(await found(shop, "badger")).toEqual(["log"]);
  shop.write({ [log]: "A badger\n" });
  expect(await shop.cpr("search", "badger")).not.toContain("Otto");
});

test("with many sessions, what is captured, added, edited or removed is followed", async () => {
  const shop = project({
    ...many(510, (n) => [`.cpr/private/sessions/${day(n)}.md`, `# Session Log: ${day(n)} - work\n\nA badger\n`]),
    ...many(510, (n) => [`.cpr/private/raw/${day(n)}/001.md`, "A badger\n"]),
  });
  await worked(shop);
  const talk = new Transcript({ sessionId: sessionId(1) }).prompt("Look").reply("There is a walrus.").reply("Done.");
  const paths = async (word: string) => (await shop.json("search", word)).results.map(({ path }) => path);
  await shop.cpr("capture", talk.save(shop));
  expect(await paths("walrus")).toEqual([expect.stringContaining("/raw/")]);
  await shop.cpr("capture", talk.prompt("Again").reply("Now a narwhal.").reply("Done.").save(shop));
  expect(await paths("narwhal")).toEqual([expect.stringContaining("/raw/")]);

  shop.write({ ".cpr/private/raw/by-hand/001.md": "An otter\n", ".cpr/private/sessions/notes.txt": "An otter\n" });
  expect((await found(shop, "otter")).sort()).toEqual(["001", "notes"]);
  rmSync(shop.path(".cpr/private/sessions/notes.txt"));
  expect(await found(shop, "otter")).toEqual(["001"]);
  await worked(shop);
  shop.write({ [`.cpr/private/sessions/${day(3)}.md`]: "A heron\n" });
  await worked(shop);
  expect(await found(shop, "heron")).toEqual([day(3)]);
});
