import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const CAUSE = "The root cause is that Stripe webhooks arrive twice, because the handler acknowledges them too late.";
const FACT = "Stripe webhooks are signed with the tenant's key";

const asking = async (shop, number, prompt) =>
  (await shop.hook("UserPromptSubmit", { session_id: sessionId(number), prompt })).context;

async function taught(files = {}) {
  const shop = project(files);
  await shop.cpr("capture", new Transcript().prompt("Customers are charged double").reply(CAUSE).save(shop));
  return shop;
}

test("a reminder leaves out the lessons and entries that the session's brief showed", async () => {
  const shop = await taught({
    ".cpr/MEMORY.md": `- ${FACT}\n`,
    ".cpr/topics/payments.md": "- Stripe webhooks arrive on port 8443\n",
  });
  const question = "Why do Stripe webhooks arrive twice?";
  const brief = (await shop.hook("SessionStart", { session_id: sessionId(98), source: "startup" })).context;
  const [briefed, unbriefed] = [await asking(shop, 98, question), await asking(shop, 99, question)];
  for (const text of [CAUSE, FACT]) {
    expect([brief, briefed, unbriefed].map((said) => said.includes(text))).toEqual([true, false, true]);
  }
  expect(briefed).toContain("port 8443");
  await shop.idle();
});

test("one rare word is enough for a question, but not for an order or a question about what is at hand", async () => {
  const shop = await taught();
  expect(await asking(shop, 99, "Make it blink twice")).toBe("");
  expect(await asking(shop, 99, "Does this blink twice?")).toBe("");
  expect(await asking(shop, 99, "What comes twice?")).toContain(CAUSE);
});
