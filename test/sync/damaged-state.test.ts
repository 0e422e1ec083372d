import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findHome } from "../../packages/core/src/base/places/home.ts";
import { project, sandbox } from "../support/setup.ts";

test("a damaged list of former remotes is reported, and not replaced by an empty one", async () => {
  const box = sandbox();
  const shop = box.machine().project();
  await shop.cpr("remote", "set", box.path("first"));
  const list = join(findHome(shop.machine.env).stateDir, "remotes.json");
  writeFileSync(list, '{"former":["file:///ol');
  const { code, stderr } = await shop.run(["remote", "set", box.path("second")]);
  expect(code).toBe(1);
  expect(stderr).toContain("remotes.json is damaged");
  expect(readFileSync(list, "utf8")).toBe('{"former":["file:///ol');
});

test("a damaged note of a purge is reported, and costs a session nothing of its brief", async () => {
  const shop = project({ ".cpr/TODO.md": "- [ ] Ship the cart\n- [ ] Feed the okapi\n" });
  await shop.cpr("purge", "okapi", "--yes");
  shop.write({ ".cpr/.state/sync/shared-purges.json": '{"ids":' });
  expect((await shop.run(["sync"])).stderr).toContain("shared-purges.json is damaged");
  expect(await shop.cpr("resume")).toMatch(/^(?=.*Ship the cart)(?=.*is damaged)/s);
});
