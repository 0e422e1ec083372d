import { cpSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { REPO, runProcess, Sandbox, type TestProject } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

// What `npm install --omit=optional` leaves: libsql and what it requires, without the package that has its binary.
const installed = new Sandbox();
for (const name of ["dist", "node_modules/libsql", "node_modules/@neon-rs/load", "node_modules/detect-libc"]) {
  cpSync(join(REPO, name), installed.path(name), { recursive: true });
}
afterAll(() => installed.remove());

function run(shop: TestProject, args: string[], input?: string) {
  const options = { cwd: shop.dir, env: shop.machine.env, input };
  return runProcess(process.execPath, [installed.path("dist/cpr.cjs"), ...args], options);
}

const MISSING = /Search needs libsql's binary .*Cannot find module '@libsql\/.*--omit=optional/;
const MEMORY = { ".cpr/MEMORY.md": "- Prices are in cents\n- The vault opens with zeppelin-marmalade\n" };

test("without libsql's binary, search and doctor say what is missing and how to get it", async () => {
  const shop = project(MEMORY);
  const search = await run(shop, ["search", "prices"]);
  expect(search).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(MISSING) });
  expect(search.stderr.trim().split("\n")).toHaveLength(1);
  expect(await run(shop, ["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(MISSING) });
  expect((await shop.run(["doctor"])).stdout).not.toContain("libsql");
});

test("without libsql's binary, purge takes the text out of the files and of an index that was built earlier", async () => {
  const shop = project(MEMORY);
  await shop.cpr("search", "vault");
  const holders = () => Object.entries(shop.snapshot(".cpr", null)).filter(([, text]) => text.includes("marmalade"));
  expect(holders().map(([path]) => path)).toContain(".state/index/sqlite/search.db");
  expect(await run(shop, ["purge", "zeppelin-marmalade", "--yes"])).toMatchObject({ code: 0 });
  expect(holders()).toEqual([]);
  expect(await shop.cpr("search", "prices")).toContain("cents");
});

test("without libsql's binary, sessions are captured and briefed, and no failure is reported", async () => {
  const shop = project(MEMORY);
  const session = new Transcript().prompt("Move the cart to Redis").reply("Done.");
  const hook = (fields: object) => run(shop, ["hook", "claude-code"], JSON.stringify({ cwd: shop.dir, ...fields }));
  await hook({ hook_event_name: "SessionEnd", session_id: session.sessionId, transcript_path: session.save(shop) });
  await shop.idle();
  const { stdout } = await hook({ hook_event_name: "SessionStart", session_id: "next", source: "startup" });
  await shop.idle();
  expect(stdout).toContain("Move the cart to Redis");
  expect(stdout).not.toMatch(/failure|libsql/);

  const about = await run(shop, ["resume", "cart"]);
  expect(about).toMatchObject({ code: 0, stdout: expect.stringContaining("Prices are in cents") });
  expect(about.stdout).toMatch(MISSING);
});
