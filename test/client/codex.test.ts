import { chmodSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { codex, codexApp, codexTest, patch, shell, tool, trustInCodex } from "../support/clients/codex.ts";
import { CPR, TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const FILES = {
  "total.js": "exports.total = (price, count) => price + count;\n",
  "test.js":
    'if (require("./total.js").total(2, 3) !== 6) { console.error("TotalError: the sum is wrong"); process.exit(1); }\n',
  "src/readme.txt": "",
};

const digests = (shop: TestProject) => Object.values(shop.snapshot(".cpr/private/sessions"));

async function setUp({ alsoGlobal = false } = {}) {
  const shop = sandbox().machine().repository(FILES);
  await shop.cpr("init", "--agent", "codex");
  if (alsoGlobal) await shop.cpr("init", "--agent", "codex", "--global");
  await trustInCodex(shop);
  return shop;
}

codexTest("what one session did reaches the next, also after a compaction, and is not captured twice", async () => {
  const shop = await setUp();
  expect((await shop.run(["doctor"])).code).toBe(0);

  const first = await codex(shop, "Fix the total test", {
    replies: [
      shell("node test.js"),
      patch(
        "*** Update File: total.js\n@@\n-exports.total = (price, count) => price + count;\n+exports.total = (price, count) => price * count;",
      ),
      shell("node test.js"),
      tool("mcp__cpr__record", { kind: "fact", text: "Prices are whole cents" }),
      { text: "total() added where it should multiply." },
    ],
  });
  expect(first.events.filter(({ item }) => item?.type === "error")).toEqual([]);
  await codex(shop, "No, never round in total.js", {
    args: ["resume", first.sessionId],
    replies: [{ text: "I will not." }],
  });
  await shop.idle();
  const [digest] = digests(shop);
  for (const part of ["Fix the total test", "never round in total.js", "TotalError: the sum is wrong", "I will not."])
    expect(digest).toContain(part);
  expect(digest).toMatch(/Files Modified\n+- `?total\.js/);
  expect(shop.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");

  await shop.cpr("knowledge", "failure", "Ran `node --jitless test.js`", "--problem", "It hides the quagga fault");
  const { turns } = await codex(shop, "Go on with the shop", {
    summary: "We looked at the shop.",
    replies: [
      shell("node --jitless test.js"),
      shell("echo 'TotalError: the sum is wrong'"),
      shell("echo 'TotalError: the sum is wrong'; exit 1"),
      {
        call: {
          name: "spawn_agent",
          namespace: "collaboration",
          input: { task_name: "look", message: "Look", fork_turns: "none" },
        },
      },
      // The session and its sub-agent ask in no fixed order.
      ...[0, 1].map(
        () =>
          ({ fromSubagent }) =>
            fromSubagent
              ? { text: "The helper saw nothing odd." }
              : { call: { name: "wait_agent", namespace: "collaboration", input: { timeout_ms: 30_000 } } },
      ),
      { ...shell("true"), inputTokens: 990_000 },
      { text: "All is well." },
    ],
  });
  for (const part of ["Prices are whole cents", "never round in total.js", `codex resume ${first.sessionId}`])
    expect(turns[0].text).toContain(part);
  expect(turns[1].latest).toMatch(/cpr memory: .*quagga/);
  expect(turns[2].latest).not.toContain("cpr memory");
  expect(turns[3].latest).toMatch(/cpr memory: .*total\.js/);
  expect(turns.find(({ fromSubagent }) => fromSubagent).text).toContain("Prices are whole cents");
  const compacted = turns.at(-1).text;
  expect(compacted).toContain("We looked at the shop.");
  expect(compacted.split("# cpr memory")).toEqual([
    expect.anything(),
    expect.stringContaining("Prices are whole cents"),
  ]);

  await shop.idle();
  expect(digests(shop)).toHaveLength(2);
  const stored = Object.values(shop.snapshot(".cpr/private")).filter((text) => text.includes("Go on with the shop"));
  expect(stored.join()).toContain("The helper saw nothing odd.");
  expect(stored.join()).not.toMatch(/whole cents|quagga|cpr memory|environment_context/);
  expect((await shop.json("status")).problems).toEqual([]);
});

codexTest("a command works from a subfolder in the client's sandbox, and a broken cpr fails no prompt", async () => {
  const shop = await setUp({ alsoGlobal: true });
  await shop.cpr("remember", "Prices are whole cents");
  const { home } = shop.machine;
  home.write({
    "bin/cpr": `#!/bin/sh\nexec '${process.execPath}' '${CPR}' "$@"\n`,
    ".bash_profile": `PATH="$HOME/bin:${dirname(process.execPath)}:$PATH"\n`,
  });
  chmodSync(home.path("bin/cpr"), 0o755);
  const { turns } = await codex(shop, "$cpr-resume", {
    cwd: "src",
    settings: ['sandbox_mode="workspace-write"', "sandbox_workspace_write.exclude_slash_tmp=true"],
    replies: [
      shell("cpr remember 'Ship on Tuesdays'"),
      shell("cpr resume | cat; cpr compress --help"),
      { text: "Nothing is open." },
    ],
  });
  expect(turns[0].text.split("# cpr memory")).toHaveLength(2);
  expect(turns[0].text).toContain("Do not start on any of it.");
  expect(turns[0].text).toContain("- cpr-memory");
  expect(turns[0].text).not.toContain("- cpr-compress");
  expect(shop.read(".cpr/MEMORY.md")).toContain("Ship on Tuesdays");
  expect(turns[2].latest).toContain("Ship on Tuesdays");
  await shop.idle();

  // As after an upgrade that moved cpr: neither the hooks nor the MCP server can start.
  home.write({ "cpr/state/start.sh": home.read("cpr/state/start.sh").replaceAll(CPR, shop.path("gone/cpr.cjs")) });
  rmSync(home.path("bin/cpr"));
  home.write({ ".codex/config.toml": "", ".codex/hooks.json": "{}" });
  await trustInCodex(shop);
  const broken = await codex(shop, "Hello", { replies: [shell("echo working"), { text: "Hello to you." }] });
  expect(broken.turns[0].text).not.toContain("Ship on Tuesdays");
  expect(broken.events.at(-1).type).toBe("turn.completed");
});

codexTest.for(["paginated", "legacy"])(
  "an editor's answers, plans, rewinds and forks are captured (%s)",
  async (historyMode) => {
    const shop = sandbox().machine().project(FILES);
    const turn = (text: string, more = {}) => ["turn/start", { input: [{ type: "text", text }], ...more }];
    const mode = (name: string) => ({ collaborationMode: { mode: name, settings: { model: "gpt-5.1" } } });
    const options = [
      { label: "Postgres", description: "A server" },
      { label: "SQLite", description: "A file" },
    ];
    const rewind = [turn("Use floats"), ["thread/revert", { beforeTurnId: 3 }]];
    await codexApp(
      shop,
      [
        ["thread/start", { historyMode, sandbox: "danger-full-access", approvalPolicy: "never" }],
        turn("Run the test"),
        turn("Plan the store", mode("plan")),
        ...(historyMode === "paginated" ? rewind : []),
        ["thread/name/set", { name: "Store design" }],
        turn("Use cents"),
        ["thread/fork", {}],
        turn("Try decimals"),
      ],
      {
        replies: [
          shell("node test.js"),
          patch("*** Add File: notes.txt\n+Hello"),
          { text: "It fails." },
          {
            call: {
              name: "request_user_input",
              input: { questions: [{ id: "db", header: "Store", question: "Which store?", options }] },
            },
          },
          { text: "<proposed_plan>\nKeep orders in one table.\n</proposed_plan>" },
        ],
      },
    );
    expect((await shop.run(["capture"])).stderr).toBe("");
    const fork = digests(shop).find((text) => text.includes("Try decimals"));
    const own = digests(shop).find((text) => text.includes("Use cents"));
    expect(digests(shop)).toHaveLength(2);
    for (const part of ["Store design", "TotalError", "notes.txt", "Which store? → Postgres"])
      expect(own).toContain(part);
    expect(own.match(/.*abandoned.*/g) ?? []).toEqual(
      historyMode === "legacy" ? [] : [expect.stringContaining("Use floats")],
    );
    expect(Object.values(shop.snapshot(".cpr/private/raw")).join()).toContain("Keep orders in one table.");
    expect(fork).not.toMatch(/Run the test|Use cents|TotalError/);
  },
);

codexTest("outside git, a session is briefed once in a subfolder and once at the top", async () => {
  const machine = sandbox().machine();
  const notes = new TestProject(machine.path("notes"), machine).write(FILES);
  await notes.cpr("init", "--agent", "codex");
  await notes.cpr("remember", "Prices are in cents");
  await trustInCodex(notes);
  await notes.cpr("doctor");
  for (const cwd of ["src", "."]) {
    const { turns } = await codex(notes, "Hello", { cwd, args: ["--skip-git-repo-check"], replies: [{ text: "Hi." }] });
    await notes.idle();
    expect(turns[0].text.split("Prices are in cents")).toHaveLength(2);
  }
});
