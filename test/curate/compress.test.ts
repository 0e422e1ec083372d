import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { digest, SECRET } from "./samples.ts";

const CAPTURED = `## User Requests

- Add refunds, my boss is waiting
- (abandoned) Drop the ledger

## Files Modified

- \`src/refund.ts\`

## Failed Attempts

- \`npm test\`
  - Error: \`no ledger\`
  - Still unresolved

## Pending Tasks

- [ ] Document refunds`;
const SESSION = {
  ...digest("s1", "2026-03-05", CAPTURED),
  ".cpr/private/raw/2026-03-05-09_30-add-refunds-s1/001.md": "**User:** between us\n",
};
const SUMMARY = "**Outcome:** Refunds work\n\n### Decisions\n- Refunds are rows\n\n## Key Learnings\n\n## Odd\n";

async function compress(shop, input, ...args) {
  const { stdout, stderr } = await shop.run(["compress", "--json", ...args], { input });
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("the log joins the summary and the digest, shows all it shares, and keeps the conversation private", async () => {
  const shop = project(SESSION);
  const input = `${SUMMARY}\n## Raw Session Log\n**User:** off the record\n`;
  const { stdout } = await shop.run(["compress", "--topic", "Refund Flow", "--note", `Key ${SECRET}`], { input });
  const [name] = Object.keys(shop.snapshot(".cpr/vault/sessions"));
  expect(name).toMatch(/^2026-03-05-09_30-refund-flow-\w{6}\.md$/);
  const log = shop.read(`.cpr/vault/sessions/${name}`);
  expect(stdout).toContain(log);
  expect(log.match(/^## .*/gm)).toEqual([
    "## Quick Reference (for AI scanning)",
    "## Decisions Made",
    "## Files Modified",
    "## Failed Attempts",
    "## Pending Tasks",
    "## Custom Notes",
    "## Raw Session Log",
  ]);
  expect(shop.exists(`.cpr/vault/sessions/${log.match(/\]\((.*)\)/)[1]}`)).toBe(true);
  expect(JSON.stringify(shop.snapshot(".cpr/vault"))).not.toMatch(
    new RegExp(`boss|between us|off the record|${SECRET}`),
  );
  expect(JSON.stringify(shop.snapshot(".cpr/private/raw"))).toContain("off the record");
  expect(shop.read(".cpr/vault/sessions/INDEX.md")).toContain(`[refund-flow](${name}) (ana): Refunds work`);
});

test("with no summary, the latest digest is the log, less what was taken back", async () => {
  const shop = project({ ...digest("s0", "2026-03-01", "## Files Modified\n- old.ts"), ...SESSION });
  const { text, topic } = await compress(shop, "");
  expect(topic).toBe("refunds");
  expect(text).toContain("- Add refunds, my boss is waiting");
  expect(text).not.toMatch(/Drop the ledger|old\.ts/);
});

test("a dry run shares nothing, and sections can be chosen", async () => {
  const shop = project(SESSION);
  const { text } = await compress(shop, SUMMARY, "--dry-run", "--sections", "decisions,Pending Tasks");
  expect(text).toMatch(/Refunds are rows[\s\S]*Document refunds/);
  expect(text).not.toContain("refund.ts");
  expect(shop.exists(".cpr/vault")).toBe(false);
  expect(await shop.run(["compress", "--sections", "gossip"])).toMatchObject({ code: 2 });
});

test("a second run extends the same log, and keeps the first text and hand edits", async () => {
  const shop = project(SESSION);
  const { path, text } = await compress(shop, SUMMARY);
  expect(await compress(shop, SUMMARY)).toMatchObject({ path, changed: false });

  shop.write({ [path]: text.replace("- Refunds are rows", "- Refunds are rows\n*   typed  by hand") });
  shop.write(digest("s1", "2026-03-05", CAPTURED.replace("Still unresolved", "Worked: `npm t`").replace("[ ]", "[x]")));
  const input =
    "**Outcome:** Shipped\n## Decisions Made\n- Refunds are rows.\n- No partial refunds\n## Setup & Config\n- Flag on";
  const second = await compress(shop, input, "--topic", "shipped");
  expect(Object.keys(shop.snapshot(".cpr/vault/sessions"))).toHaveLength(2);
  expect(second.text).toMatch(/^# Session Log: 2026-03-05 09:30 - shipped\n/);
  expect(second.text).toContain("- **Outcome:** Shipped\n- **Earlier outcome:** Refunds work\n");
  expect(second.text).toContain("- Refunds are rows\n*   typed  by hand\n- No partial refunds\n");
  expect(second.text).toContain("- `npm test`\n  - Error: `no ledger`\n  - Worked: `npm t`\n\n");
  expect(second.text).toContain(
    "## Pending Tasks\n\n- [x] Document refunds\n\n## Setup & Config\n\n- Flag on\n\n## Raw",
  );
});

test("a session that was not captured never borrows another one's digest", async () => {
  const shop = project(SESSION);
  const { stdout } = await shop.run(["compress"], { input: "Fixed the cart.", env: { CLAUDE_CODE_SESSION_ID: "s2" } });
  expect(stdout).toContain("## Quick Resume Context\n\nFixed the cart.");
  expect(stdout).not.toContain("refund");
});

test("with no session at all, a summary is enough, and nothing is an error", async () => {
  const shop = project();
  expect(await shop.run(["compress"])).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to write") });
  const { path } = await compress(shop, SUMMARY);
  expect(await compress(shop, SUMMARY)).toMatchObject({ path, changed: false });
});

test("the current session is captured first, and its log takes the digest's place in the brief", async () => {
  const shop = project();
  const session = new Transcript({ sessionId: sessionId(1) });
  session.prompt("Make the cart remember coupons").edit("src/cart.ts").reply("Coupons are kept now.");
  session.save(shop);
  const env = { CLAUDE_CODE_SESSION_ID: sessionId(1) };
  const { path, text } = JSON.parse((await shop.run(["compress", "--json"], { input: SUMMARY, env })).stdout);
  expect(text).toContain("src/cart.ts");
  const [, folder, ending] = text.match(/\]\((.*)\) that ends in (\S+)/);
  const linked = Object.entries(shop.snapshot(`.cpr/vault/sessions/${folder}`));
  expect(linked.find(([name]) => name.includes(`${ending}/`))[1]).toContain("remember coupons");
  const brief = await shop.cpr("resume");
  expect(brief).toContain("Refunds work");
  expect(brief).not.toContain("remember coupons");

  session.edit("src/coupon.ts").save(shop);
  const again = JSON.parse(
    (await shop.run(["compress", "--json"], { input: "## Learnings\n- Coupons stack", env })).stdout,
  );
  expect(again.path).toBe(path);
  expect(again.text).toMatch(/Refunds are rows[\s\S]*src\/coupon\.ts[\s\S]*Coupons stack/);
});
