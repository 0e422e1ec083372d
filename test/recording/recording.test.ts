import { chmodSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, sandbox } from "../support/setup.ts";

const unstamped = (text) => text.replace(/ <!-- cpr:\w{6} ana -->/g, "");
const today = new Date().toISOString().slice(0, 10);

describe("remember", () => {
  test("files a fact with its id and author, and a pinned one apart", async () => {
    const shop = project();
    const { id } = await shop.json("remember", "Prices", "are in cents");
    await shop.cpr("remember", "--pin", "Never deploy on Fridays");
    expect(shop.read(".cpr/MEMORY.md")).toContain(`- Prices are in cents <!-- cpr:${id} ana -->`);
    expect(unstamped(shop.read(".cpr/MEMORY.md"))).toBe(
      "# Memory\n\n## Pinned\n\n- Never deploy on Fridays\n\n## I Remember\n\n- Prices are in cents\n",
    );
  });

  test("says a thing once, and pins it when asked again", async () => {
    const shop = project();
    await shop.cpr("remember", "Use pnpm");
    expect(await shop.json("remember", "use  PNPM")).toMatchObject({ changed: false });
    await shop.cpr("remember", "Use pnpm", "--pin");
    expect(unstamped(shop.read(".cpr/MEMORY.md"))).toMatch(
      /^# Memory\n\n## Pinned\n\n- Use pnpm\n\n## I Remember\n\n?$/,
    );
  });

  test("puts each entry, and its event, in the space that was asked for", async () => {
    const shop = project();
    await shop.cpr("remember", "--private", "my sandbox is eu-3");
    await shop.cpr("remember", "--user", "I like short answers");
    await shop.cpr("remember", "--topic", "../Billing Rules", "VAT is added last");
    await shop.cpr("scratch", "--hypothesis", "the clocks disagree");
    expect(shop.read(".cpr/private/MEMORY.md")).toContain("eu-3");
    expect(shop.machine.home.read("cpr/user/PROFILE.md")).toContain("short answers");
    expect(shop.read(".cpr/topics/billing-rules.md")).toContain("VAT");
    expect(await shop.cpr("scratch")).toContain("## Hypothesis\n\n- the clocks disagree");
    expect(JSON.stringify(shop.snapshot(".cpr", /^(private|\.state)\//))).not.toMatch(/eu-3|short answers|clocks/);
    const { events } = await shop.json("log");
    expect(events.map(({ space }) => space).sort()).toEqual(["private", "private", "shared", "user"]);
    expect(events[0]).toMatchObject({ author: "ana", machine: "laptop", time: expect.stringMatching(/\+00:00$/) });
  });

  test("stores neither secrets nor private text", async () => {
    const shop = project();
    await shop.cpr("remember", "Connect to postgres://app:hunter2hunter2@db/shop <private>ask Bo's cat</private>");
    await shop.cpr("decide", "Keep it", "--why", "password=Tr0ub4dor3xyz");
    expect(JSON.stringify(shop.snapshot(".cpr", null))).not.toMatch(/hunter2|cat<|Bo's|Tr0ub4dor/);
    expect(shop.read(".cpr/MEMORY.md")).toContain("@db/shop");
  });

  test("keeps several lines, headings and cpr's own comments inside one entry", async () => {
    const shop = project();
    await shop.run(["todo", "add", "Real"]);
    await shop.run(["todo", "edit", "Real", "--notes", "first\n## Completed\nStatus: done <!-- cpr:abcdef bo -->"]);
    const { tasks } = await shop.json("todo", "list");
    expect(tasks).toMatchObject([{ title: "Real", status: "pending", author: "ana" }]);
    expect(tasks[0].notes).toContain("## Completed");
  });
});

describe("todo", () => {
  test("takes a task from added to done, with its details", async () => {
    const shop = project();
    const { id } = await shop.json("todo", "add", "Rotate the signing keys", "--dependencies", "vault access");
    await shop.cpr("todo", "block", "signing", "--by", "No access");
    expect((await shop.json("todo", "list")).tasks).toMatchObject([{ id, status: "blocked", blockedBy: "No access" }]);
    await shop.cpr("todo", "start", id);
    await shop.cpr("todo", "done", "Rotate the signing keys", "--outcome", "Rotated");
    expect((await shop.json("todo")).tasks).toEqual([]);
    expect(unstamped(shop.read(".cpr/TODO.md")).split("## Completed\n\n")[1]).toBe(
      `- [x] Rotate the signing keys\n  - **Dependencies**: vault access\n  - **Status**: done\n  - **Owner**: ana\n  - **Started**: ${today}\n  - **Completed**: ${today}\n  - **Outcome**: Rotated\n`,
    );
    const { events } = await shop.json("log");
    expect(events.map(({ action }) => action)).toEqual(["todo.done", "todo.start", "todo.block", "todo.add"]);
  });

  test("finishes a hand-typed task where it stands, in the file's own style", async () => {
    const shop = project({
      ".cpr/TODO.md": "# Sprint\n1. [ ] Outer\n   * [ ] Inner\n     * status: pending\n2. [ ] Last",
    });
    await shop.cpr("todo", "done", "inner");
    expect(shop.read(".cpr/TODO.md")).toBe(
      `# Sprint\n1. [ ] Outer\n   * [x] Inner\n     * status: done\n     * Completed: ${today}\n2. [ ] Last`,
    );
  });

  test("does not guess between two tasks, and names a task that is not there", async () => {
    const shop = project({ ".cpr/TODO.md": "- [ ] Fix login\n- [ ] Fix logout\n" });
    expect(await shop.run(["todo", "done", "fix"])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Fix login\n.*Fix logout/),
    });
    expect((await shop.run(["todo", "done", "billing"])).stderr).toContain('No task matches "billing"');
    expect(shop.read(".cpr/TODO.md")).toBe("- [ ] Fix login\n- [ ] Fix logout\n");
  });
});

test("a decision holds its reasons and names the one that it supersedes", async () => {
  const shop = project();
  const old = await shop.json("decide", "Use HS256", "--why", "Simple");
  const next = await shop.json(
    "decide",
    "Use RS256",
    "--why",
    "Rotation",
    "--alternatives",
    "ES256",
    "--impact",
    "gateway",
    "--supersedes",
    "hs256",
  );
  expect(unstamped(shop.read(".cpr/DECISIONS.log")).replace(/\[\d{4}-\d\d-\d\d \d\d:\d\d \+00:00\]/g, "[time]")).toBe(
    `# Decisions\n\n[time] Use HS256\nRationale: Simple\nSuperseded By: ${next.id}\n\n` +
      `[time] Use RS256\nRationale: Rotation\nAlternatives: ES256\nImpact: gateway\nSupersedes: Use HS256 (${old.id})\n`,
  );
});

test("notes gather under today's heading by kind", async () => {
  const shop = project();
  await shop.cpr("note", "Clock is behind");
  await shop.cpr("note", "--blocker", "No staging");
  await shop.cpr("note", "NTP is off");
  await shop.cpr("note", "--next", "Enable NTP");
  expect(unstamped(shop.read(".cpr/NOTES.md"))).toBe(
    `# Notes\n\n## Session ${today}\n\n**Discoveries**:\n- Clock is behind\n- NTP is off\n\n**Blockers**:\n- No staging\n\n**Next Actions**:\n- Enable NTP\n`,
  );
});

test.each([
  ["MEMORY.md", "\uFEFF# Memory\r\n\r\n## I remember...\r\n* old  \r\n\r\n\r\n## Other\r\ntext", ["remember", "new"]],
  ["TODO.md", "\uFEFF## CURRENT TASKS\r\n* [X] old\r\n\r\n## Completed\r\n", ["todo", "add", "new"]],
  ["DECISIONS.log", "\uFEFF[2024-01-15 10:30] old\r\nRationale: because", ["decide", "new", "--why", "so"]],
  ["NOTES.md", "\uFEFF# Notes\r\n\r\n```\r\nnever closed", ["note", "new"]],
])("adding to %s leaves every other byte, line ending and the BOM (field report 16)", async (name, before, args) => {
  const shop = project({ [`.cpr/${name}`]: before });
  await shop.cpr(...args);
  const after = shop.read(`.cpr/${name}`);
  const same = [...before].findIndex((character, index) => character !== after[index]);
  expect(after.endsWith(same < 0 ? "" : before.slice(same))).toBe(true);
  expect(after.startsWith(before.slice(0, 20))).toBe(true);
  expect(after).toMatch(/new <!-- cpr:\w+ ana -->\r\n/);
  expect(after).not.toMatch(/(?<!\r)\n/);
});

test("20 parallel writers leave 20 entries and 20 events (field report 17)", async () => {
  const shop = project();
  await Promise.all(Array.from({ length: 20 }, (_, index) => shop.cpr("todo", "add", `Task ${index}`)));
  expect(new Set((await shop.json("todo", "list")).tasks.map(({ title }) => title)).size).toBe(20);
  expect((await shop.json("log")).events).toHaveLength(20);
});

describe("bad input gets one message and loses nothing", () => {
  test.each([
    [["remember", "x", "--nope"], 2, "unknown option '--nope'"],
    [["remember", "  "], 2, "the text is empty"],
    [["remember", "x", "--user", "--private"], 2, "only one of --user and --private"],
    [["remember", "x", "--topic", "///"], 2, "needs a letter or a digit"],
    [["todo", "add", "x", "--status", "soon"], 2, "Allowed choices"],
    [["frobnicate"], 2, "unknown command"],
    [["decide", "x", "--supersedes", "nothing"], 1, 'No decision matches "nothing"'],
  ])("%j", async (args, code, message) => {
    const shop = project();
    const before = shop.snapshot();
    expect(await shop.run(args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
    expect(shop.snapshot()).toEqual(before);
  });

  test("a binary memory file", async () => {
    const shop = project({ ".cpr/MEMORY.md": Buffer.from([0xff, 0xfe, 0x23, 0]) });
    const { code, stderr } = await shop.run(["remember", "x"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^cpr: \.cpr\/MEMORY\.md is not UTF-8 text[^\n]*\n$/)]);
    expect(shop.read(".cpr/MEMORY.md")).toHaveLength(4);
  });

  test("a memory file that links to another file", async () => {
    const shop = project({ "outside.txt": "untouched" });
    symlinkSync(shop.path("outside.txt"), shop.path(".cpr/MEMORY.md"));
    expect((await shop.run(["remember", "x"])).stderr).toContain("symbolic link");
    expect(shop.read("outside.txt")).toBe("untouched");
  });

  test("a read-only folder", async () => {
    const box = sandbox();
    const shop = box.machine().project({ ".cpr/MEMORY.md": "- kept\n" });
    for (const folder of [".cpr", ".cpr/.state"]) chmodSync(shop.path(folder), 0o555);
    const result = await shop.runUnprivileged(["remember", "x"]);
    for (const folder of [".cpr", ".cpr/.state"]) chmodSync(shop.path(folder), 0o755);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/^cpr: .*\.cpr.*read-only[^\n]*\n$/) });
    expect(shop.read(".cpr/MEMORY.md")).toBe("- kept\n");
  });

  test("a project that was never set up", async () => {
    const clone = sandbox().machine().repository({ ".cprrc": "project: shop\n" });
    expect(await clone.run(["remember", "x"])).toMatchObject({ code: 1, stderr: expect.stringContaining("cpr init") });
    expect(clone.exists(".cpr")).toBe(false);
  });
});
