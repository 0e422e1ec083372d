import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";

test("the demo prints the brief that follows its sample session, and neither reads nor changes what is the user's", async () => {
  const shop = project({ ".cpr/MEMORY.md": "- The zeppelin is moored\n" }, { resume: { budget: "broken" } });
  const { machine } = shop;
  machine.home.write({ "cpr/user/PROFILE.md": "- Call me Captain\n" });
  // Even a temporary folder inside the project is not taken for part of it.
  const temporary = new Folder(shop.path("tmp"));
  const before = machine.snapshot(".", null);

  const { code, stdout, stderr } = await shop.run(["demo"], { env: { TMPDIR: temporary.dir, CPR_RESUME_BUDGET: "x" } });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  for (const text of [
    "Never edit the files in test/invoices",
    "I tried Math.round",
    "rounded tax once per order",
    "src/refund.ts",
  ]) {
    expect(stdout).toContain(text);
  }
  expect(stdout).not.toMatch(/zeppelin|Captain|cpr-demo-/);
  expect(machine.snapshot(".", null)).toEqual(before);
  expect(readdirSync(temporary.dir)).toEqual([]);
});
