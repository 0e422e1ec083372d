import { cpSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";

async function team() {
  const box = sandbox();
  const ana = box.machine("ana").project({ ".cpr/MEMORY.md": "- Invoices are rounded half to even\n" });
  const folder = ana.machine.home.path("Dropbox/cpr");
  await ana.cpr("remote", "set", folder, "--team", "--yes");
  return { ana, folder, bo: box.machine("bo").repository({ ".cprrc": ana.read(".cprrc") }) };
}

test("a folder in the home is committed without it, and found in a teammate's own", async () => {
  const { ana, folder, bo } = await team();
  expect(JSON.parse(ana.read(".cprrc")).remote).toBe("~/Dropbox/cpr");
  cpSync(folder, bo.machine.home.path("Dropbox/cpr"), { recursive: true });
  await bo.cpr("init", "--yes");
  expect(await bo.cpr("resume")).toContain("half to even");
});

test("a teammate whose path differs is told the command, and no other one goes through by mistake", async () => {
  const { ana, folder, bo } = await team();
  const command = "`cpr remote set PATH --team --local`";
  const init = await bo.run(["init", "--yes"]);
  expect(init.stdout + init.stderr).toContain(command);
  expect((await bo.run(["sync"])).stderr).toContain(command);
  expect(await bo.cpr("resume")).toContain(command);

  const own = bo.machine.home.path("OneDrive");
  expect((await bo.run(["remote", "set", own, "--team", "--local"])).stderr).toContain("does not exist");
  expect(bo.machine.home.exists("OneDrive")).toBe(false);
  symlinkSync(folder, own, "junction");
  expect((await bo.run(["remote", "set", own, "--team"])).stderr).toContain("use `--team --local` instead");
  await bo.cpr("remote", "set", own, "--team", "--local");
  expect(await bo.cpr("resume")).toContain("half to even");
  expect(bo.read(".cprrc")).toBe(ana.read(".cprrc"));
});
