import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder, REPO } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const session = (n) => new Transcript({ sessionId: sessionId(n), start: `2026-03-0${n}T10:00:00Z` });
const section = (brief, heading) => brief.split(/^## /m).find((part) => part.startsWith(heading)) ?? "";
const RULE = "From now on use pnpm, never yarn.";

async function stored(shop, ...sessions) {
  for (const each of sessions) await shop.cpr("capture", each.save(shop));
  return shop;
}

test("a rule is told first and once, to sub-agents too, and in no form after it is forgotten", async () => {
  const shop = await stored(project(), session(1).prompt(`${RULE} Then fix the cart.`).edit("cart.ts").reply("Done."));
  const { context } = await shop.hook("SessionStart", { session_id: "next" });
  const [, id] = /^.*\n## Standing rules.*\n- "From now on use pnpm, never yarn." \(user, 2026-03-01, (\w+)\)/.exec(
    context,
  );
  expect(context.match(/never yarn/g)).toHaveLength(1);
  expect(context).toContain("Then fix the cart.");
  expect(shop.read(".cpr/.state/cache/hooks/next/shown.json")).toContain(id);
  expect((await shop.hook("SubagentStart", { agent_id: "a" })).context).toContain(RULE);

  await shop.cpr("forget", id);
  expect(await shop.cpr("resume", "--full")).not.toMatch(/pnpm|yarn/);
  expect((await shop.hook("SubagentStart", { agent_id: "b" })).context ?? "").not.toContain("yarn");
});

test("scripted runs and small talk leave unfinished work in place, and a scripted rule counts", async () => {
  const scripted = [2, 3, 4].map((n) =>
    session(n)
      .user(n === 2 ? RULE : "Write a commit message", { promptSource: "sdk" })
      .reply("ok"),
  );
  const work = session(1)
    .user([{ type: "text", text: "[Image #1] Move the cart to Redis" }])
    .fail("npm test", "Error: no cart");
  const brief = await (await stored(project(), work, ...scripted, session(5).prompt("hi").reply("Hello!"))).cpr(
    "resume",
  );
  expect(section(brief, "Last session")).toMatch(
    /:00 Move the cart to Redis \(claude-code,[\s\S]*Interrupted[\s\S]*no cart/,
  );
  expect(section(brief, "Standing rules")).toContain(RULE);
});

test("in a package, its own last session comes first, and any session can be continued by its id", async () => {
  const work = (n, name) =>
    session(n).prompt(`Rework the ${name}`).edit(`packages/${name}/a.ts`).reply(`Half the ${name} is done.`);
  const shop = await stored(project({ "packages/api/a.ts": "" }), work(1, "api"), work(2, "web"));
  expect(section((await shop.run(["resume"], { cwd: "packages/api" })).stdout, "Last session")).toContain(
    "Rework the api",
  );
  expect(section(await shop.cpr("resume"), "Last session")).toContain("Rework the web");
  expect(section(await shop.cpr("resume", "--session", sessionId(1)), "The session to continue")).toMatch(
    /api\/a.ts[\s\S]*Half the api/,
  );
  expect((await shop.run(["resume", "--session", "zz"])).stderr).toContain('No session\'s id starts with "zz"');
});

test("what is uncommitted or unpushed is what git says today", async () => {
  const shop = await stored(
    project({ "cart.ts": "1" }),
    session(1).prompt("Fix the cart").edit("cart.ts").reply("Done."),
  );
  shop.git("commit", "--allow-empty", "-m", "Start");
  shop.git("branch", "shared");
  shop.git("branch", "--set-upstream-to", "shared");
  shop.write({ "cart.ts": "2" });
  expect(await shop.cpr("resume")).toContain("Where the work stands:\n- Uncommitted: cart.ts\nThe user");
  shop.git("add", "cart.ts");
  shop.git("commit", "-m", "Fix the cart");
  expect(await shop.cpr("resume")).toContain("Where the work stands:\n- Unpushed: 1 commit ahead of shared\nThe user");
  shop.git("branch", "-f", "shared");
  expect(await shop.cpr("resume")).not.toContain("Where the work stands");
});

test("pastes and explained failures go, and many files fold into their folders", async () => {
  const work = session(1).prompt("Review this:\ndiff --git a/x b/x\n@@ -1 +1 @@\n-zebra\n+okapi\nand tidy the views");
  work.fail("npm run lint", "Error: unused import");
  for (let n = 0; n < 12; n++) work.edit(`src/views/v${n}.ts`);
  work
    .bash("npm run lint")
    .reply("The root cause was that the view generator imports `lodash` in every file, because its template does.");
  const brief = await (await stored(project(), work)).cpr("resume");
  expect(brief).toMatch(
    /\[4 lines of code or output\]\s+and tidy the views[\s\S]*Files changed: src\/views\/ \(12 files\)/,
  );
  expect(brief).not.toMatch(/okapi|unused import/);
  expect(brief.match(/view generator/g)).toHaveLength(1);
});

test("an old rule and a new task outlast long lists, and status says what does not fit", async () => {
  const many = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
  const shop = project({
    ".cpr/MEMORY.md": `- Never run migrations against prod\n${many(300, (n) => `- Widget ${n} is painted a pleasant green`)}\n`,
    ".cpr/TODO.md": `${many(80, (n) => `- [ ] Repaint the widget with number ${n}`)}\n`,
  });
  await shop.cpr("todo", "add", "Renew the certificate");
  const brief = await shop.cpr("resume");
  expect(brief).toContain("Never run migrations against prod");
  expect(section(brief, "Open tasks")).toContain("Renew the cert");
  expect((await shop.run(["status"])).stdout).toMatch(/no room for \d+ of 301 memory entries/);
});

test("entries show their age, their branch and that their file is gone, and an old blocker fades", async () => {
  const shop = project({
    ".cpr/MEMORY.md": "- Tax is in src/tax.ts\n- Output is in dist/app.js\n",
    ".cpr/NOTES.md": "## 2026-01-05\n\n**Blockers**:\n- Waiting for the zeppelin\n",
    ".gitignore": "dist/\n",
    "src/tax.ts": "",
  });
  shop.git("checkout", "-b", "redis");
  await shop.cpr("decide", "Keep carts in Redis");
  const before = await shop.cpr("resume");
  expect(before).toMatch(/zeppelin \(\d+ months old\)/);
  expect(before).not.toMatch(/gone|on branch/);

  shop.git("checkout", "-B", "main");
  rmSync(shop.path("src/tax.ts"));
  const after = await (await stored(shop, session(1).prompt("Fix the cart"))).cpr("resume");
  expect(after).toMatch(/\(src\/tax.ts is gone\)[\s\S]*\(decided on branch redis\)[\s\S]*Left out: 1 blocker/);
  expect(after).not.toContain("zeppelin");
});

test("the README opens with the brief that the demo prints", async () => {
  const timeless = (text) => text.replace(/\d{4}-\d\d-\d\d(?: \d\d:\d\d [+-]\d\d:\d\d)?/g, "DATE");
  const [, shown] = /```text\n(# cpr memory[\s\S]*?)\n```/.exec(new Folder(REPO).read("README.md"));
  const printed = await project().cpr("demo");
  expect(timeless(printed.match(/(?<=^ {4}).*/gm).join("\n"))).toBe(timeless(shown));
});
