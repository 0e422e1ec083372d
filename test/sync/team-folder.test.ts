import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";
import { bytesUnder } from "./machines.ts";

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

test.each(["by the command", "by hand"])("an own path, set %s, gets nothing after the team has moved", async (how) => {
  const { ana, folder, bo } = await team();
  await bo.run(["init", "--yes"]);
  await bo.cpr("remote", "set", folder, "--team", "--local");
  if (how === "by hand") {
    const file = bo.machine.home.path("cpr/config.json");
    const projects = { [JSON.parse(bo.read(".cprrc")).project]: folder };
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), projects }));
  }
  const moved = ana.machine.home.path("Drive/cpr");
  await ana.cpr("remote", "set", moved, "--team", "--yes");
  const old = bytesUnder(folder);

  bo.write({ ".cprrc": ana.read(".cprrc") });
  await bo.run(["init", "--yes"]);
  await bo.cpr("remember", "Refunds take five days");
  expect((await bo.run(["sync"])).stderr).toContain("was set for ~/Dropbox/cpr");
  expect(await bo.cpr("resume")).toContain("`cpr remote unset --team --local`");
  expect(bytesUnder(folder)).toEqual(old);

  await bo.cpr("remote", "set", moved, "--team", "--local");
  await ana.cpr("sync");
  expect(ana.read(".cpr/MEMORY.md")).toContain("Refunds take five days");
});
