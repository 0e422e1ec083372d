import { cpSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { npm, pack, sourceRepository, succeed } from "../support/package.ts";
import { Folder, REPO, runProcess, Sandbox, type TestProject } from "../support/sandbox.ts";

const box = new Sandbox();
/** Projects lie in folders below this one, so it is to them what their own node_modules would be. */
const installed = box.write({ "package.json": { name: "outside", private: true } });
const COMMAND = installed.path("node_modules/cpr-memory/dist/cpr.cjs");
const EXAMPLE = installed.path("node_modules/cpr-plugin-example");

const node = (project: TestProject, args: string[], input?: string) =>
  runProcess(process.execPath, args, { cwd: project.dir, env: project.machine.env, input });
const cpr = (project: TestProject, ...args: string[]) =>
  succeed(process.execPath, [COMMAND, ...args], { cwd: project.dir, env: project.machine.env });

async function setUp(user: string, machine: string) {
  const project = box.machine(user, machine).repository();
  cpSync(join(REPO, "examples/.cprrc"), project.path(".cprrc"));
  await cpr(project, "init", "--yes");
  return project;
}

beforeAll(async () => {
  const source = sourceRepository(box);
  const example = source.path("examples/cpr-plugin-example");
  const plugin = join(example, (await npm(example, "pack", "--silent")).trim());
  await npm(installed.dir, "install", await pack(source), plugin);
});
afterAll(() => box.remove());

describe("the example plugin, installed beside the packed cpr", () => {
  test("no workspace is installed with them", () => {
    expect(readdirSync(installed.path("node_modules"))).not.toContain("@cpr-memory");
  });

  test("its entries are recorded, linted, briefed and searched", async () => {
    const project = await setUp("ana", "alone");
    await cpr(project, "record", "glossary", "SKU", "--field", "meaning=One sellable variant");
    await cpr(project, "record", "glossary", "Basket", "--field", "Meaning=A cart", "--field", "Replaced By=Cart");
    expect(project.read(".cpr/GLOSSARY.md")).toMatch(
      /## Terms\s+- SKU <!-- cpr:\w+ ana -->\n\s+- \*\*Meaning\*\*: One/,
    );
    await cpr(project, "lint");

    const payload = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: project.dir });
    const { stdout: brief } = await node(project, [COMMAND, "hook", "claude-code"], payload);
    expect(brief).toMatch(/Glossary.*SKU.*One sellable variant/s);
    expect(brief).not.toContain("A cart");
    await project.idle();

    const { results } = JSON.parse(await cpr(project, "search", "sellable", "--json"));
    expect(results[0]).toMatchObject({ path: ".cpr/GLOSSARY.md", title: "SKU", kind: "term", level: "L2" });

    await cpr(project, "record", "glossary", "Bundle");
    const linted = await node(project, [COMMAND, "lint"]);
    expect(linted.code).toBe(1);
    expect(linted.stdout).toMatch(/GLOSSARY\.md:\d+.*"Bundle" has no Meaning/);
  });

  test("two machines sync through its adapter, and its entries merge by field", async () => {
    const [laptop, desktop] = [await setUp("ana", "laptop"), await setUp("ana", "desktop")];
    const drive = new Folder(box.path("drive"));
    const edit = (project: TestProject, from: string, to: string) =>
      project.write({ ".cpr/GLOSSARY.md": project.read(".cpr/GLOSSARY.md").replace(from, to) });
    const syncBoth = async () => {
      for (const project of [laptop, desktop, laptop]) await cpr(project, "sync");
      expect(desktop.read(".cpr/GLOSSARY.md")).toBe(laptop.read(".cpr/GLOSSARY.md"));
      return laptop.read(".cpr/GLOSSARY.md");
    };
    await cpr(laptop, "record", "glossary", "SKU", "--field", "Meaning=One variant", "--field", "Avoid=item");
    for (const project of [laptop, desktop]) await cpr(project, "remote", "set", `sqlite://${drive.path("memory.db")}`);
    expect(readdirSync(drive.dir)).toEqual(["memory.db"]);
    expect(await cpr(desktop, "resume")).toContain("One variant");

    // Neighbouring lines, which a merge by line would call a conflict.
    edit(laptop, "**: One variant", "**: One sellable variant");
    edit(desktop, "**: item", "**: item, article");
    await cpr(laptop, "record", "glossary", "Cart", "--field", "Meaning=What a visitor has chosen");
    await cpr(desktop, "record", "glossary", "Order", "--field", "Meaning=A paid cart");
    const merged = await syncBoth();
    for (const text of ["One sellable variant", "item, article", "- Cart", "- Order"]) expect(merged).toContain(text);
    expect(merged).not.toContain("cpr:conflict");

    edit(laptop, "A paid cart", "A cart after checkout");
    edit(desktop, "A paid cart", "A promise to ship");
    const conflicted = await syncBoth();
    for (const text of ["after checkout", "promise to ship", "cpr:conflict"]) expect(conflicted).toContain(text);

    renameSync(drive.dir, box.path("unmounted"));
    const failed = await node(laptop, [COMMAND, "sync"]);
    expect(failed.code).toBe(1);
    expect(failed.stderr).toMatch(/Plugin "cpr-plugin-example" failed on remote sqlite:.*memory\.db is not there/);
    expect(laptop.read(".cpr/GLOSSARY.md")).toBe(conflicted);
  });

  test("its adapter and its agent pass the exported conformance suites", async () => {
    const args = ["--test", "--test-reporter=tap", "storage.test.js", "acme.test.js"];
    // Node's runner does not look inside node_modules.
    const copy = new Folder(box.path("example"));
    cpSync(EXAMPLE, copy.dir, { recursive: true });
    renameSync(copy.path("sqlite-storage.test.js"), copy.path("storage.test.js"));
    const output = await succeed(process.execPath, args, { cwd: copy.dir, env: { PATH: process.env.PATH } });
    expect(output).toContain("# fail 0");
    expect(output).toMatch(/^ok \d+ - unreachable is not absent/m);
    expect(output).toMatch(/^ok \d+ - a transcript that is cut anywhere/m);
  });
});

describe("the installed package", () => {
  test.each([
    ["an ES module", "script.mjs", (name: string) => `await import("${name}")`],
    ["CommonJS", "script.cjs", (name: string) => `require("${name}")`],
  ])("gives %s exactly the published names", async (_, file, load) => {
    const names = ["cpr-memory", "cpr-memory/plugin", "cpr-memory/conformance"].map(
      (name) => `Object.keys(${load(name)}).filter((key) => /^(?!default|module\\.|__)/.test(key)).sort()`,
    );
    installed.write({ [file]: `console.log(JSON.stringify([${names}]))` });
    expect(JSON.parse(await succeed(process.execPath, [file], { cwd: installed.dir }))).toEqual([
      ["CprError", "openProject"],
      ["CprError", "checkKey", "checkPrefix", "definePlugin", "headingSections", "listItems"],
      ["testAgent", "testStorage"],
    ]);
  });

  test("runs the script in examples/", async () => {
    const project = await setUp("ana", "script");
    cpSync(join(REPO, "examples/standup.mjs"), project.path("standup.mjs"));
    await cpr(project, "todo", "add", "Rotate the keys", "--blocked-by", "No access to the vault");
    await cpr(project, "note", "The vault keys are held by the platform team");
    const { code, stdout, stderr } = await node(project, ["standup.mjs"]);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(/blocked: Rotate the keys\n {2}see .cpr\/NOTES.md:\d+/);
  });

  test.each([
    ["nodenext", "nodenext"],
    ["node16", "node16"],
    ["preserve", "bundler"],
  ])("type-checks a consumer and the example, with module %s", async (module, moduleResolution) => {
    const consumer = `
      import { CprError, openProject, type Task } from "cpr-memory";
      import { testStorage, type TestStore } from "cpr-memory/conformance";
      import { definePlugin, listItems, type StorageAdapter } from "cpr-memory/plugin";

      export async function blocked(): Promise<Task[]> {
        const memory = await openProject(".");
        // @ts-expect-error: not a status
        await memory.addTask("Ship", { status: "finished" });
        // @ts-expect-error: a result has no such field
        (await memory.search("ship"))[0]?.rank;
        return (await memory.tasks()).filter(({ status }) => status === "blocked");
      }
      export const isOurs = (error: unknown): boolean => error instanceof CprError;
      export const check = (store: TestStore) => testStorage((_name, run) => run(), () => store);
      // @ts-expect-error: an adapter needs all its methods
      export const partial: StorageAdapter = { close: async () => {} };
      // @ts-expect-error: there is no such version
      definePlugin({ name: "next", apiVersion: 2 });
      definePlugin({
        name: "risks",
        apiVersion: 1,
        schemas: [{
          name: "risks", paths: ["RISKS.md"], tier: "L2",
          split: (outline) => listItems(outline, "risk"),
          // @ts-expect-error: an entry has no such field
          lint: (entry) => [entry.heading],
        }],
      });`;
    const folder = new Folder(box.path(`types-${module}`));
    cpSync(EXAMPLE, folder.path("example"), { recursive: true });
    const typeRoots = [join(REPO, "node_modules/@types")];
    const checks = { strict: true, skipLibCheck: false, checkJs: true, noEmit: true, types: ["node"], typeRoots };
    folder.write({
      "consumer.mts": consumer,
      "consumer.cts": consumer,
      "tsconfig.json": { compilerOptions: { ...checks, module, moduleResolution, target: "es2022", lib: ["es2022"] } },
    });
    const tsc = join(REPO, "node_modules/typescript/bin/tsc");
    const files = await succeed(process.execPath, [tsc, "-p", ".", "--listFiles"], { cwd: folder.dir });
    expect(files).toContain("example/sqlite-storage.js");
    expect(files).not.toContain(join(REPO, "packages"));
  });
});
