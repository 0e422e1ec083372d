import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

test("a log with no topic is named from what it shares, never from the first prompt", async () => {
  const shop = project();
  new Transcript().prompt("Zebra is being let go, so tidy the ledger").reply("Done.").save(shop);
  const { stdout } = await shop.run(["compress"], { input: "## Decisions\n- Refunds are new rows\n" });
  expect(stdout).toContain("-refunds-are-new-rows-");
  expect(JSON.stringify(shop.snapshot(".cpr/vault"))).not.toMatch(/zebra/i);
});
