import { expect, onTestFinished, test, vi } from "vitest";
import { sandbox } from "../support/setup.ts";

test("the plugin keeps one cpr for all reminders, starts another if that is killed, and ends it", async () => {
  const shop = sandbox().machine().repository();
  await shop.cpr("init", "--agent", "opencode");
  for (const name of ["reset", "purge"]) await shop.cpr("decide", `Never run \`make ${name}\` by hand`);
  const { machine } = shop;
  machine.write({
    "note.cjs": `require("fs").appendFileSync(__dirname + "/started.log", process.argv[2] + " " + process.pid + "\\n");`,
    "plugin.ts": shop.read(".opencode/plugins/cpr.ts"),
  });
  const env = { ...machine.env, NODE_OPTIONS: `--require ${machine.path("note.cjs")}` };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const started = () => machine.read("started.log").trim().split("\n");
  const servers = () => started().flatMap((line) => (line.startsWith("mcp ") ? Number(line.slice(4)) : []));

  const { Cpr } = await import(machine.path("plugin.ts"));
  const plugin = await Cpr({ directory: shop.dir, client: { session: { get: async () => ({}) } } });
  const run = async (command: string) => {
    const [call, result] = [{ sessionID: "ses_1", tool: "bash", args: { command } }, { output: "" }];
    await plugin["tool.execute.before"](call, call);
    await plugin["tool.execute.after"](call, result);
    return result.output;
  };
  expect(await run("npm test")).toBe("");
  const before = started();
  expect([await run("make reset"), await run("npm test")]).toEqual([expect.stringContaining("make reset"), ""]);
  expect(started()).toEqual(before);

  process.kill(servers()[0], "SIGKILL");
  expect(await run("make purge")).toContain("Never run `make purge`");
  await run("npm test");
  expect(servers()).toHaveLength(2);
  await plugin.dispose();
  await vi.waitFor(() => expect(() => process.kill(servers()[1], 0)).toThrow(), 10_000);
  await shop.idle();
});

test.each([
  [{ ".config/cprrc.yaml": "project: shop\n" }, true],
  [{ "package.json": { cpr: { project: "shop" } } }, true],
  [{ "package.json": { dependencies: { cpr: "3" } } }, false],
])("when cpr is gone, a session below %j is told that memory is off: %s", async (files, told) => {
  const shop = sandbox().machine().repository();
  await shop.cpr("init", "--agent", "opencode");
  const { machine } = shop;
  machine.write({ "plugin.ts": shop.read(".opencode/plugins/cpr.ts").replace('"/bin/sh"', '"/gone/sh"') });
  const directory = machine.repository(files, "other").path("src");
  const { Cpr } = await import(machine.path("plugin.ts"));
  const plugin = await Cpr({ directory, client: { session: { get: async () => ({}) } } });
  const system = [];
  await plugin["experimental.chat.system.transform"]({ sessionID: "ses_1" }, { system });
  expect(system.join().includes("memory is off")).toBe(told);
});
