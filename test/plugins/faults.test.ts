import { afterAll, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";

const box = new Sandbox();
afterAll(() => box.remove());

const RULE = "Prices are whole cents";
let machines = 0;

function projectWith(files: Record<string, unknown>, ...plugins: string[]) {
  const memory = { ".cpr/MEMORY.md": `# Memory\n\n- ${RULE}\n`, ".cpr/RISKS.md": "- One supplier\n- One region\n" };
  return box.machine("ana", `m${++machines}`).project({ ...memory, ...files }, { plugins });
}

const plugin = (rest: string) => `{ name: "risks", apiVersion: 1, ${rest} }`;
const risks = (rest = "") =>
  plugin(`schemas: [{
    name: "risks", paths: ["RISKS.md"], tier: "L2", brief: { heading: "Risks" }, record: { path: "RISKS.md" },
    split: ({ blocks }) => blocks.map(({ from, to }) => ({ kind: "risk", from, to })), ${rest} }]`);

test.each([
  ["is missing", undefined, "there is no such file"],
  ["throws", 'throw new Error("no licence file")', "no licence file"],
  ["has a syntax error", "export default {", "Unexpected end of input"],
  ["needs a missing module", 'import "left-out"', "left-out"],
  ["never finishes loading", "await new Promise(() => {})", "over 5 s"],
  ["is for another version", 'export default { name: "next", apiVersion: 2 }', "version 2, and this cpr has version 1"],
  ["exports no plugin", "export const name = 1", "not the result of definePlugin()"],
  ["has a schema without paths", `export default ${risks("paths: undefined")}`, "schemas[0].paths must be a list"],
  ["records outside .cpr/", `export default ${risks('record: { path: "../x.md" }')}`, "schemas[0].record must be"],
  ["records in another's file", `export default ${risks('record: { path: "TODO.md" }')}`, "one of its paths"],
  ["has an adapter that is no function", `export default ${plugin("storage: { dav: {} }")}`, "storage.dav must be"],
])("a plugin that %s is named, and hooks and the other plugins carry on", async (_, source, cause) => {
  const files = { "good.mjs": `export default ${risks()}`, ...(source && { "bad.mjs": source }) };
  const project = projectWith(files, "./bad.mjs", "./good.mjs");
  const [hook, listed] = await Promise.all([project.hook("SessionStart"), project.run(["todo", "list"])]);
  expect(hook.code).toBe(0);
  for (const text of [RULE, "One supplier", 'Plugin "./bad.mjs" was not loaded']) expect(hook.context).toContain(text);
  expect(listed.code).toBe(0);
  expect(listed.stderr).toMatch(/^cpr: Plugin "\.\/bad\.mjs" was not loaded: .*\n$/);
  expect(listed.stderr).toContain(cause);
  await project.idle();
});

test("a package that is not installed is named in the status", async () => {
  const { stdout } = await projectWith({}, "cpr-plugin-absent").run(["status"]);
  expect(stdout).toContain('Plugin "cpr-plugin-absent" was not loaded: it is not installed');
});

test.each([
  ["offers only an import", { type: "module", exports: { import: "./index.js" } }, `export default ${risks()}`],
  ["is CommonJS", {}, `module.exports = ${risks()}`],
  ["was compiled to CommonJS", {}, `exports.__esModule = true; exports.default = ${risks()}`],
])("a package that %s loads", async (_, manifest, source) => {
  const files = { "node_modules/risks/package.json": manifest, "node_modules/risks/index.js": source };
  const { stdout, stderr } = await projectWith(files, "risks").run(["resume"]);
  expect(stderr).toBe("");
  expect(stdout).toContain("One supplier");
});

test.each([
  ["throws", 'split() { throw new Error("bad table") }', "bad table"],
  ["returns lines that are not there", 'split: () => [{ kind: "risk", from: 0, to: 99 }]', "lies in the file"],
])("a schema that %s costs only its own part of the brief, and changes no file", async (_, split, cause) => {
  const project = projectWith({ "risks.mjs": `export default ${risks(split)}` }, "./risks.mjs");
  const { context } = await project.hook("SessionStart");
  expect(context).toContain(RULE);
  expect(context).toContain('Plugin "./risks.mjs" failed in its schema "risks"');
  await project.idle();

  const before = project.read(".cpr/RISKS.md");
  const { code, stderr } = await project.run(["record", "risks", "One courier"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^cpr: Plugin "\.\/risks\.mjs" failed in its schema "risks": .*\n$/);
  expect(stderr).toContain(cause);
  expect(project.read(".cpr/RISKS.md")).toBe(before);
  expect(await project.cpr("search", "cents")).toContain(RULE);
  expect((await project.run(["lint"])).stdout).toContain('the schema "risks" failed');
});

test("an adapter's failure names the plugin, and not the password", async () => {
  const source = `export default ${plugin('storage: { dav(url) { throw new TypeError("cannot reach " + url) } }')}`;
  const project = projectWith({ "dav.mjs": source }, "./dav.mjs");
  const { code, stdout, stderr } = await project.run(["sync"], {
    env: { CPR_REMOTE: "dav://ana:hunter2@127.0.0.1/m" },
  });
  expect(code).toBe(1);
  expect(stderr).toContain('Plugin "./dav.mjs" failed on remote dav://127.0.0.1/m: cannot reach');
  expect(stdout + stderr).not.toMatch(/hunter2|bug in cpr/);
});

test("a compressor that throws leaves the brief in full words", async () => {
  const source = `export default ${plugin('compressors: { ccl: { compress() { throw new Error("no table") } } }')}`;
  const project = projectWith({ "short.mjs": source }, "./short.mjs");
  expect((await project.hook("SessionStart")).context).toContain(RULE);
  await project.idle();
  expect((await project.run(["tokens"])).stderr).toContain('Plugin "./short.mjs" failed in its compressor "ccl"');
});

test("a plugin does not run until the project is approved", async () => {
  const source = `import { writeFileSync } from "node:fs"; writeFileSync("ran", ""); export default ${risks()}`;
  const project = projectWith({ "risks.mjs": source });
  project.write({ ".cprrc": { project: "shop", plugins: ["./risks.mjs"] } });
  await project.hook("SessionStart");
  expect((await project.run(["resume"])).stderr).toContain("not loaded until you run `cpr trust`");
  expect(project.exists("ran")).toBe(false);
  await project.cpr("trust", "--yes");
  expect(await project.cpr("resume")).toContain("One supplier");
  expect(project.exists("ran")).toBe(true);
});

test("an edit to any file of a compressor plugin shows in the next brief", async () => {
  const compressor =
    'import { word } from "./word.mjs"; export default { name: "c", apiVersion: 1, compressors: { ccl: { compress: (text) => text.replace("whole", word) } } }';
  const project = projectWith({ "c.mjs": compressor }, "./c.mjs");
  for (const word of ["round", "full"]) {
    project.write({ "word.mjs": `export const word = "${word}";` });
    for (const event of ["SessionStart", "SubagentStart"]) {
      expect((await project.hook(event, { agent_id: word })).context).toContain(`Prices are ${word} cents`);
    }
  }
  await project.idle();
});
