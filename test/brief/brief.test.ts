import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";
import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const encoder = new Tiktoken(o200k);
const tokens = (text) => encoder.encode(text).length;
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

const LARGE = {
  ".cpr/MEMORY.md": lines(6000, (n) => `- The service number ${n} keeps its settings in config/service-${n}.yaml`),
  ".cpr/TODO.md": lines(4000, (n) => `- [ ] Move service ${n} to the new cluster and check its alerts`),
  ".cpr/DECISIONS.log": lines(
    3000,
    (n) => `[2026-01-01 10:00] Decision ${n}\nRationale: It keeps service ${n} simple to run\n`,
  ),
  ".cpr/NOTES.md": `## Session 2026-01-01\n\n**Blockers**:\n${lines(3000, (n) => `- Waiting for the owner of service ${n}`)}`,
  ".cpr/private/scratchpad.md": lines(100, (n) => `- 仮説その${n}：時計がずれている`),
  ".cpr/topics/billing.md": "- x\n",
};

test("1 MB of memory gives a brief within both limits, with every part, that names what it left out (field report 1)", async () => {
  const shop = project(LARGE);
  const { context } = await shop.hook("SessionStart");
  expect(tokens(context)).toBeLessThanOrEqual(2000);
  expect(tokens(context)).toBeGreaterThan(1400);
  expect(context.match(/^## .*/gm)).toEqual(
    ["Notices", "Memory", "Open tasks", "Notes", "Scratchpad", "Decisions in force", "On demand"].map(
      (name) => `## ${name}`,
    ),
  );
  const shown = context.match(/Move service/g).length;
  expect(context.split("\n").at(-1)).toMatch(new RegExp(`^Left out: .* ${4000 - shown} tasks \\(cpr todo list\\)`));
  expect(context).toContain("cpr recap");

  const roomy = await shop.hook("SessionStart", {}, { env: { CPR_RESUME_BUDGET: "50000" } });
  expect(roomy.context.length).toBeLessThanOrEqual(10_000);
  expect(roomy.context.length).toBeGreaterThan(9000);
});

test.each([100, 350, 5000])("--budget %i is kept, and the same memory gives the same bytes", async (budget) => {
  const shop = project(LARGE);
  const brief = await shop.cpr("resume", "--budget", String(budget));
  expect(tokens(brief)).toBeLessThanOrEqual(budget);
  expect(brief).toMatch(/\nLeft out.*\n$/);
  expect(await shop.cpr("resume", "--budget", String(budget))).toBe(brief);
});

test("with 300 lines in MEMORY.md, the pinned and the newest entries load (field report 2)", async () => {
  const shop = project();
  await shop.cpr("remember", "--pin", "Never deploy on Fridays");
  shop.write({
    ".cpr/MEMORY.md": `${shop.read(".cpr/MEMORY.md")}\n## Old\n${lines(300, (n) => `- Service ${n} listens on port ${4000 + n} behind the proxy`)}`,
  });
  await shop.cpr("remember", "Refunds need two approvals");
  const brief = await shop.cpr("resume");
  expect(brief).toMatch(/## Memory[\s\S]*Refunds need two approvals[\s\S]*Never deploy on Fridays[\s\S]*Service 299 /);
  expect(brief).not.toContain("Service 0 ");
});

test("one 85 KB note neither breaks the budget nor pushes out the tasks (field report 3)", async () => {
  const shop = project({ ".cpr/TODO.md": lines(20, (n) => `- [ ] Task number ${n}`) });
  for (const args of [
    ["note", "--blocker", "-"],
    ["remember", "--pin", "-"],
  ])
    await shop.run(args, { input: "stack frame ".repeat(7100) });
  const brief = await shop.cpr("resume");
  expect(tokens(brief)).toBeLessThanOrEqual(2000);
  expect(brief.match(/Task number/g)).toHaveLength(20);
  expect(brief).toMatch(/stack[ frame]*…\n/);
});

test("a superseded decision leaves the brief (field report 4)", async () => {
  const shop = project();
  await shop.cpr("decide", "Sign with HS256");
  await shop.cpr("decide", "Sign with RS256", "--supersedes", "HS256");
  for (const flags of [[], ["--decisions"], ["--full"]]) {
    const brief = await shop.cpr("resume", ...flags);
    expect(brief).toContain("RS256");
    expect(brief).not.toContain("HS256");
  }
});

test("a file that cannot be read is named, and the rest arrives (field report 18)", async () => {
  const shop = project({ ".cpr/NOTES.md": Buffer.from([0, 200]), ".cpr/TODO.md": "- [ ] Rotate keys\n" });
  expect((await shop.hook("SessionStart")).context).toMatch(/Skipped: \.cpr\/NOTES\.md is not UTF-8[\s\S]*Rotate keys/);
});

test("a rule keeps the heading or sentence that gives it its meaning", async () => {
  const shop = project({
    ".cpr/MEMORY.md": "# Memory\n\n## Never\n- push to main\n\n## Tools\n\nAvoid these:\n- yarn\n",
  });
  expect(await shop.cpr("resume")).toContain("## Memory\nNever:\n- push to main\nTools: Avoid these:\n- yarn");
});

test("other people's entries say whose they are, and stamps, secrets and terminal escapes stay out", async () => {
  const shop = project({
    ".cpr/MEMORY.md":
      "- Mine <!-- cpr:aaaaaa ana -->\n- Theirs \u001b[2J<!-- cpr:bbbbbb Bo Lind -->\n- db: postgres://app:hunter2hunter2@db/shop\n\n<private>\n\n- my salary\n\n</private>\n",
    ".cpr/topics/queue.md": "- Queue at amqp://app:hunter2hunter2@mq\n",
    ".cpr/vault/events/2026-03-05.md":
      "- 2026-03-05T10:00:00+00:00 bo@desk remember: Queue at amqp://app:hunter2hunter2@mq <!-- cpr:cccccc -->\n",
  });
  const { context } = await shop.hook("SessionStart");
  expect(context).toContain("Queue at");
  expect(context).toMatch(/- Mine\n- Theirs \(by Bo Lind\)\n/);
  expect(context).not.toMatch(/cpr:|hunter2|salary|\[2J/);
});

test("entries are put into shorthand at ccl.tier, and the user's words are not", async () => {
  const words = "In order to deploy, **run** the checks";
  const shop = project({ ".cpr/MEMORY.md": `- ${words}\n` });
  await shop.cpr("capture", new Transcript().prompt(words).reply("Done.").save(shop));
  expect(await shop.cpr("resume")).toMatch(
    /- To deploy, run the checks\n[\s\S]*"In order to deploy, \*\*run\*\* the checks"/,
  );
  expect((await shop.run(["resume"], { env: { CPR_CCL_TIER: "T0" } })).stdout).toContain(`- ${words}\n`);
});

test("a compacted session's brief names every changed file, or says how many are missing and where", async () => {
  const shop = project();
  const transcript = new Transcript().prompt("Rename the package");
  for (let n = 0; n < 80; n++) transcript.edit(`src/modules/part-${n}.ts`);
  const compacted = async () =>
    (
      await shop.hook("SessionStart", {
        session_id: sessionId(1),
        source: "compact",
        transcript_path: transcript.save(shop),
      })
    ).context;
  expect((await compacted()).match(/part-\d+\.ts/g)).toHaveLength(80);
  for (let n = 80; n < 400; n++) transcript.edit(`src/modules/part-${n}.ts`);
  const brief = await compacted();
  const missing = 400 - brief.match(/part-\d+\.ts/g).length;
  expect(brief).toMatch(new RegExp(`Left out: ${missing} changed files \\(cpr show \\.cpr/private/sessions/`));
  expect(tokens(brief)).toBeLessThanOrEqual(2000);
  await shop.idle();
});

test("resume takes a count and a topic, and each flag shows its part alone", async () => {
  const shop = project({ ".cpr/TODO.md": "- [ ] Rotate keys\n", ".cpr/NOTES.md": "**Blockers**:\n- No staging\n" });
  for (const [index, prompt] of [
    "Set up the oauth callback",
    "Fix the footer",
    "Fix the header",
    "Fix the menu",
    "Fix the logo",
  ].entries()) {
    new Transcript({ sessionId: sessionId(index + 1), start: `2026-03-0${index + 1}T10:00:00Z` })
      .prompt(prompt)
      .reply("Done.")
      .save(shop);
  }
  await shop.cpr("capture");
  const listed = async (...args) => (await shop.cpr("resume", ...args)).match(/claude --resume/g).length;
  expect([await listed(), await listed("1"), await listed("5")]).toEqual([3, 1, 5]);
  expect(await shop.cpr("resume", "1", "oauth")).toMatch(new RegExp(`Sessions about "oauth"\\n.*${sessionId(1)}`));
  expect(await shop.cpr("resume", "zebra")).toContain('No session is about "zebra"');
  expect((await shop.cpr("resume", "--todos")).split("\n").slice(1)).toEqual(["## Open tasks", "- Rotate keys", ""]);
  expect(await shop.cpr("resume", "--notes")).not.toContain("Rotate");
  expect((await shop.run(["resume", "51"])).code).toBe(2);
});
