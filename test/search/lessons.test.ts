import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const CAUSE = "The root cause is that Stripe webhooks arrive twice, because the handler acknowledges them too late.";

test("a lesson is a result with an id, and once forgotten it is marked, in its conversation too", async () => {
  const shop = project();
  await shop.cpr("capture", new Transcript().prompt("Customers are charged double").reply(CAUSE).save(shop));
  const found = async (...args) => (await shop.json("search", "why do webhooks arrive twice", ...args)).results;
  const [lesson, ...others] = await found("--kind", "lesson");
  expect(lesson).toMatchObject({ kind: "lesson", snippet: CAUSE, date: "2026-03-05" });
  expect([lesson.mark, others]).toEqual([undefined, []]);
  expect(await shop.json("show", lesson.id)).toMatchObject({ kind: "lesson", path: lesson.path, line: lesson.line });

  const prompt = "Why do Stripe webhooks arrive twice?";
  const reminder = async (session_id) => (await shop.hook("UserPromptSubmit", { session_id, prompt })).context;
  expect(await reminder("before")).toContain(lesson.id);
  await shop.cpr("forget", lesson.id);
  expect(await reminder("after")).toBe("");
  const marks = (await found("--kind", "lesson", "--kind", "session")).map(({ kind, mark }) => `${kind} ${mark}`);
  expect(marks.sort()).toEqual(["lesson forgotten", "session forgotten"]);
});

test("an approved plan is found", async () => {
  const shop = project();
  const plan = "Implement the following plan:\n\n# Plan\n\nMove the quokka exporter behind a queue.";
  await shop.cpr("capture", new Transcript().prompt(plan).reply("Done.").save(shop));
  expect((await shop.json("search", "quokka")).results[0].snippet).toContain("quokka exporter");
});
