import { expect, test } from "vitest";
import { OpenCodeSession } from "../support/opencode-session.ts";
import { sandbox } from "../support/setup.ts";

const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const MEMORY = "# Memory\n\n## Money\n\n- Totals are in cents\n\n  ```\n  - not an entry\n  ```\n- Tax is added last\n";
const PARTS = { parser: "linkify", redaction: "PRIVATE KEY", codex: "apply_patch", opencode: "group_concat" };

/** `start` also says which of `PARTS` the hook loaded, each known by a text in its code, and whether libsql. */
function shopWith(files) {
  const shop = sandbox().machine().project(files);
  const listing = `process.on("exit", () => {
    const paths = Object.keys(require.cache).filter((path) => path !== __filename);
    const code = paths.map((path) => require("fs").readFileSync(path, "latin1")).join();
    const parts = Object.entries(${JSON.stringify(PARTS)}).flatMap(([name, text]) => (code.includes(text) ? name : []));
    console.error(JSON.stringify([...parts, ...(paths.some((path) => path.includes("libsql")) ? ["libsql"] : [])]));
  });`;
  const env = { NODE_OPTIONS: `-r ${shop.machine.write({ "listing.cjs": listing }).path("listing.cjs")}` };
  const start = async () => {
    const { context, stderr } = await shop.hook("SessionStart", { source: "startup" }, { env });
    return { context, loaded: JSON.parse(stderr) };
  };
  return { shop, start };
}

test("a start loads no other agent's code, and neither parses nor redacts files that have not changed", async () => {
  const { start } = shopWith({ ".cpr/MEMORY.md": MEMORY });
  const first = await start();
  expect(first).toEqual({ context: expect.stringContaining("Tax is added last"), loaded: ["parser", "redaction"] });
  expect(await start()).toEqual({ context: first.context, loaded: [] });
});

test("a secret that is typed into a file between starts is neither shown nor kept", async () => {
  const { shop, start } = shopWith({ ".cpr/MEMORY.md": `${MEMORY}- Deploy with ${"x".repeat(KEY.length)}\n` });
  await start();
  shop.write({ ".cpr/MEMORY.md": `${MEMORY}- Deploy with ${KEY}\n` });
  for (const _ of ["changed", "unchanged"]) expect((await start()).context).toContain("Deploy with [REDACTED]");
  expect(JSON.stringify(shop.snapshot(".cpr/.state", null))).not.toContain(KEY);
});

test("after the worker has run, a start finds the changed files already read", async () => {
  const { shop, start } = shopWith({ ".cpr/MEMORY.md": MEMORY });
  await start();
  shop.write({ ".cpr/MEMORY.md": `${MEMORY}- Refunds are negative\n` });
  await shop.hook("SessionEnd", { reason: "other" });
  await shop.idle();
  const { context, loaded } = await start();
  expect(context).toContain("Refunds are negative");
  expect(loaded).not.toContain("redaction");
});

test("a start opens OpenCode's database only when it has changed", async () => {
  const { shop, start } = shopWith({});
  const session = new OpenCodeSession(shop.dir).prompt("Fix the totals").reply("Half done.");
  session.save(shop.machine.home);
  expect((await start()).context).toContain("Fix the totals");
  await shop.idle();
  await start();
  expect((await start()).loaded).not.toContain("libsql");
  session.prompt("Round the tax too").reply("Done.").save(shop.machine.home);
  const { context, loaded } = await start();
  expect(context).toContain("Round the tax too");
  expect(loaded).toContain("libsql");
  await shop.idle();
});
