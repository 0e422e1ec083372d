import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { flattened, treeOf } from "../../packages/cli/src/completion/tree.ts";
import { buildProgram } from "../../packages/cli/src/program.ts";
import { REPO, Sandbox } from "../support/sandbox.ts";

const box = new Sandbox();
afterAll(() => box.remove());

const project = box.machine().repository();
const commands = flattened(treeOf(await buildProgram(() => true))).map(
  (command) => [command.path.join(" "), command] as const,
);

test.each(commands)("%s --help describes it and gives an example, with no project set up", async (name, command) => {
  const help = await project.cpr(...command.path.slice(1), "--help");
  expect(help).toContain(`Usage: ${[name, ...command.aliases].join("|")} `);
  expect(command.description).not.toBe("");
  expect(command.flags.filter(({ description }) => !description)).toEqual([]);
  expect(help.split(/^Examples?:$/m)[1] ?? "").toContain(name);
});

test("docs/commands.md has a row for every command, with exactly its flags", () => {
  const page = readFileSync(join(REPO, "docs/commands.md"), "utf8").split("## JSON")[0] ?? "";
  const documented = [...page.matchAll(/^\| `(cpr(?: [a-z]+)+)[^`]*` \|(.*)$/gm)].map(([, name, row]) => [
    name,
    [...new Set(row?.match(/--[a-z][\w-]*/g))].sort(),
  ]);
  const actual = commands
    .filter(([, { commands: below }]) => below.length === 0)
    .map(([name, { flags }]) => [
      name,
      flags.flatMap(({ names }) => names.filter((each) => each.startsWith("--") && each !== "--help")).sort(),
    ]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(actual));
});

test("the help starts with the everyday commands", async () => {
  const groups = (await project.cpr("--help")).match(/^[A-Z].*(?=:$)/gm);
  expect(groups).toEqual([
    "Options",
    "Every day",
    "Set up",
    "Save more",
    "Keep small",
    "Share",
    "Look back, undo",
    "Run by agents",
    "Commands",
    "Examples",
  ]);
});

test.each([
  ["save", "compress"],
  ["shorten", "ccl"],
])("cpr %s is cpr %s", async (alias, name) => {
  const help = await project.cpr(name, "--help");
  expect(await project.cpr(alias, "--help")).toBe(help);
  expect(await project.cpr("help", alias)).toBe(help);
});
