import { existsSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project, sandbox } from "../support/setup.ts";

const tasksOf = async (shop) =>
  (await shop.json("todo", "list", "--all")).tasks.map(({ title, status }) => `${status} ${title}`).sort();
const decisionsOf = async (shop) =>
  (await shop.cpr("resume", "--decisions")).split("\n").filter((line) => line.startsWith("- "));

const BOXLESS =
  "# To do\n\n## Backlog\n\n- Shorten the logs\n  - They fill the disk\n\n## Completed\n\n- Add a licence\n\n## Links\n\n- The wiki\n";

test.each([
  ["plain lists (field report 42)", BOXLESS],
  ["marks", "1. Shorten the logs\n2. ~~Add a licence~~\n"],
  [
    "headings",
    "## Ops\n\n### Shorten the logs\n\n**Why:** They fill the disk\n\n## Done\n\n### Add a licence\n\nMIT.\n",
  ],
  ["a table", "| Task | Status |\n| --- | --- |\n| Shorten the logs | open |\n| Add a licence | Done |\n"],
])("tasks kept as %s are read, in memory and on import", async (_, text) => {
  const [kept, imported] = [project({ ".cpr/TODO.md": text }), project({ "TODO.md": text })];
  expect(await imported.cpr("import", "TODO.md")).toContain("2 tasks");
  for (const shop of [kept, imported]) {
    expect((await tasksOf(shop)).map((task) => task.replaceAll("~", ""))).toEqual([
      "done Add a licence",
      "pending Shorten the logs",
    ]);
  }
});

test("changing a list without boxes leaves its other tasks as they were", async () => {
  const shop = project({
    ".cpr/TODO.md": "## Backend\n\n- Shorten the logs\n- Cache prices\n\n## Add a licence\n\nMIT will do.\n",
  });
  await shop.cpr("todo", "add", "Rotate keys");
  await shop.cpr("todo", "done", "logs");
  await shop.cpr("todo", "done", "licence");
  expect(await tasksOf(shop)).toEqual([
    "done Add a licence",
    "done Shorten the logs",
    "pending Cache prices",
    "pending Rotate keys",
  ]);
});

test.each([
  [
    "a table",
    "| Date | Decision | Why |\n|---|---|---|\n| 2026-01-05 | Keep carts in Redis | They expire |\n| 2026-01-06 | Round per line | Invoices |\n",
  ],
  [
    "headings with prose",
    "# Decisions\n\n## Format\n\nOne each.\n\n## Keep carts in Redis\n\nThey expire\n\n## Round per line\n\nInvoices\n",
  ],
  ["a list", "- Keep carts in Redis\n  - Why: They expire\n- Round per line\n"],
  [
    "a memory bank",
    "## Decision\n\n*\n\n## Decision\n\nKeep carts in Redis\n\n## Rationale\n\nThey expire\n\n[2026-01-06 10:00] - Round per line\n\n## Decision\n\nYes\n",
  ],
])("decisions kept as %s are read, in memory and on import (field report 43)", async (_, text) => {
  const [kept, imported] = [project({ ".cpr/DECISIONS.log": text }), project({ "decisionLog.md": text })];
  expect(await imported.cpr("import", "decisionLog.md")).toContain("2 decisions");
  for (const shop of [kept, imported]) {
    await shop.cpr("decide", "Round per order", "--supersedes", "Round per line");
    const decisions = await decisionsOf(shop);
    expect(decisions).toHaveLength(2);
    expect(decisions.join("\n")).toContain("Keep carts in Redis; why: They expire");
  }
});

test("ADRs, a memory bank and Cursor's rules are imported, and their links still lead somewhere (field report 44)", async () => {
  const shop = project({
    "src/cart.ts": "",
    "doc/adr/README.md": "# Index\n",
    "doc/adr/0001-cookies.md":
      "# 1. Keep carts in cookies\n\n## Status\n\nSuperseded by [2](0002-redis.md)\n\n## Decision\n\nCookies.\n",
    "doc/adr/0002-redis.md":
      "# 2. Keep carts in Redis\n\nDate: 2026-01-05\n\n## Status\n\nAccepted\n\n## Context\n\nSee [the cart](../../src/cart.ts).\n\n## Decision\n\nRedis.\n",
    "doc/adr/0003-soap.md": "---\nstatus: rejected\n---\n# Offer SOAP\n\n## Decision Outcome\n\nNo.\n",
    "memory-bank/progress.md": BOXLESS,
    "memory-bank/techContext.md": "# Tech\n\n- Node 20, see [the cart](../src/cart.ts)\n",
    ".cursor/rules/style.mdc": "---\nalwaysApply: true\n---\n# Style\n\n- Prices are whole cents\n",
    ".cursor/rules/react.mdc":
      "---\ndescription: Components\nglobs: *.tsx\nalwaysApply: false\n---\n- Follow [the cart](mdc:src/cart.ts)\n",
  });
  await shop.cpr("import");
  expect(await decisionsOf(shop)).toEqual([expect.stringContaining("Keep carts in Redis")]);
  expect(await tasksOf(shop)).toHaveLength(2);
  expect(shop.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");
  expect(shop.read(".cpr/topics/react.md")).toContain("`*.tsx`");
  const links = Object.entries(shop.snapshot(".cpr")).flatMap(([path, text]) =>
    [...text.matchAll(/\]\((.+?)\)/g)].map(([, target]) => shop.path(".cpr", path, "..", target)),
  );
  expect(links).toHaveLength(4);
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
  for (const folder of ["doc/adr", "memory-bank", ".cursor/rules"])
    expect(await shop.cpr("import", folder)).toContain("nothing new");
});

test("auto memory that is written after the import reaches the user's second machine (field report 41)", async () => {
  const box = sandbox();
  const [laptop, desktop] = ["laptop", "desktop"].map((name) =>
    box.machine("ana", name, { CPR_REMOTE: box.path("remote") }).project(),
  );
  box.write({ "remote/.keep": "" });
  const auto = `.claude/projects/${laptop.dir.replace(/[^a-zA-Z0-9]/g, "-")}/memory/MEMORY.md`;
  const afterTurn = async (text) => {
    laptop.machine.home.write({ [auto]: text });
    await laptop.hook("Stop");
    await laptop.idle();
  };
  await afterTurn("- The port is 5432\n- Lunch is at noon\n");
  expect(laptop.exists(".cpr/private/MEMORY.md")).toBe(false);

  await laptop.cpr("import");
  await afterTurn("- The port is 5432\n- Lunch is at noon\n");
  laptop.write({ ".cpr/private/MEMORY.md": laptop.read(".cpr/private/MEMORY.md").replace(/.*Lunch.*\n/, "") });
  await afterTurn("- The port is 6000\n- Lunch is at noon\n- Tests need Redis\n");
  rmSync(laptop.machine.home.path(auto));
  await laptop.cpr("sync");
  await desktop.cpr("sync");
  expect(
    desktop
      .read(".cpr/private/MEMORY.md")
      .replace(/ <!--.*/g, "")
      .match(/^- .*/gm),
  ).toEqual(["- The port is 6000", "- Tests need Redis"]);
});

test("an ADR that was withdrawn since the last import is no longer in force after the next", async () => {
  const adr = (status: string) => ({ "adr/0001-cookies.md": `# Keep carts in cookies\n\n## Status\n\n${status}\n` });
  const shop = project(adr("Accepted"));
  await shop.cpr("import", "adr");
  expect(await shop.cpr("resume")).toContain("in cookies");
  await shop.write(adr("Deprecated")).cpr("import", "adr");
  expect(await shop.cpr("resume")).not.toContain("in cookies");
  expect(shop.read(".cpr/DECISIONS.log").match(/in cookies/g)).toHaveLength(1);
});

test("an ADR's status counts in a table and after a struck one, and a proposal is called one", async () => {
  const shop = project({
    "adr/1-mongo.md":
      "# Move to Mongo\n\n| Field | Value |\n|---|---|\n| **Status** | ❌ Rejected |\n| Date | 2024-08-01 |\n",
    "adr/2-soap.md": "# Offer SOAP\n\n| Date | Status |\n|---|---|\n| 2024-08-02 | Deprecated |\n",
    "adr/3-graphql.md": "# Adopt GraphQL\n\n**Status:** ~~Accepted~~ Withdrawn\n",
    "adr/4-kafka.md": "# Use Kafka\n\n## Status\n\nProposed\n",
    "adr/5-redis.md": "# Use Redis\n\n## Status\n\n~~Rejected~~ Accepted\n",
    "adr/6-cents.md":
      "# Count in cents\n\nWe compared these.\n\n| Option | Status |\n|---|---|\n| Floats | Rejected |\n",
  });
  await shop.cpr("import", "adr");
  expect((await shop.cpr("resume")).match(/ADR-.*/g)).toEqual([
    "ADR-6: Count in cents",
    "ADR-5: Use Redis",
    "ADR-4: Use Kafka; status: proposed",
  ]);
});
