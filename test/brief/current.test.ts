import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

test("a rule that is deleted from its digest by hand reaches no sub-agent", async () => {
  const shop = project();
  await shop.cpr("capture", new Transcript().prompt("From now on use pnpm, never yarn.").reply("Done.").save(shop));
  await shop.idle();
  expect((await shop.hook("SubagentStart", { agent_id: "a" })).context).toContain("never yarn");
  const digest = `.cpr/private/sessions/${readdirSync(shop.path(".cpr/private/sessions"))[0]}`;
  shop.write({ [digest]: shop.read(digest).replace(/^- \(rule.*\n/m, "") });
  expect((await shop.hook("SubagentStart", { agent_id: "b" })).context ?? "").not.toContain("yarn");
});

test("a decision names its branch until that is merged, whether or not the branch is then deleted", async () => {
  const shop = project();
  const commit = (subject) => shop.git("commit", "--allow-empty", "-m", subject);
  const named = async () =>
    [...(await shop.cpr("resume")).matchAll(/decided on branch (\S+)\)/g)].map(([, name]) => name).sort();
  shop.git("checkout", "-B", "main");
  commit("Start");
  for (const [branch, title] of [
    ["dropped", "Keep carts in Redis"],
    ["feat/tax", "Round each line"],
    ["pulled", "Send mail by queue"],
    ["quick", "Log as JSON"],
  ]) {
    shop.git("checkout", "-b", branch, "main");
    await shop.cpr("decide", title);
    commit(title);
  }
  shop.git("checkout", "main");
  expect(await named()).toEqual(["dropped", "feat/tax", "pulled", "quick"]);

  shop.git("merge", "--ff-only", "quick");
  shop.git("merge", "--no-ff", "-m", "Merge pull request #7 from ana/feat/tax", "feat/tax@{0}");
  shop.git("merge", "--no-ff", "-m", "Take the mail queue", "pulled@{0}");
  shop.git("branch", "-D", "quick", "feat/tax", "dropped");
  expect(await named()).toEqual(["dropped"]);
});

test("the latest changes leave out an entry that is shown above them, and keep what is news", async () => {
  const shop = project();
  await shop.cpr("todo", "add", "Add tax");
  await shop.cpr("todo", "done", "Add tax");
  await shop.cpr("todo", "add", "Add tax reports");
  await shop.cpr("remember", "Prices are whole cents.");
  await shop.cpr("decide", "Keep carts in Redis", "--why", "it is deployed");
  await shop.cpr("note", "The cache is cold on Mondays");
  const brief = await shop.cpr("resume");
  for (const words of ["tax reports", "whole cents", "in Redis", "on Mondays"])
    expect(brief.split(words)).toHaveLength(2);
  expect(brief).toMatch(/## Latest changes\n.*todo.done: Add tax\n?$/);
});
