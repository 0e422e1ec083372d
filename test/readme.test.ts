import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { installEnvironment, README_COMMANDS, sourceRepository, succeed } from "./support/package.ts";
import { REPO, runProcess } from "./support/sandbox.ts";
import { sandbox } from "./support/setup.ts";

const read = (path: string) => readFileSync(join(REPO, path), "utf8");
const [install, tests, use, ...others] = README_COMMANDS;

test("the README's commands install cpr and show it at work, and need neither the clone afterwards nor anything in the home folder", {
  timeout: 900_000,
}, async () => {
  const box = sandbox();
  const source = sourceRepository(box);
  const machine = box.machine();
  const shop = machine.repository();
  const env = await installEnvironment(machine, machine.path("prefix"));

  const { code, stdout, stderr } = await runProcess("bash", ["-ec", install], { cwd: source.dir, env });
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("rounded tax once per order");
  expect(stderr).not.toMatch(/install.scripts|allowScripts/);
  expect(source.git("status", "--porcelain")).toBe("");
  renameSync(source.dir, box.path("moved"));

  machine.home.write({ "Dropbox/other.txt": "" });
  expect(await succeed("bash", ["-ec", use], { cwd: shop.dir, env })).toContain("Round tax per line");
  expect(shop.read("report.html")).toContain("Move the cart to Redis");
  expect(Object.keys(machine.home.snapshot("Dropbox/cpr")).join()).toContain("/commits/");
  await shop.idle();
});

test("the README's only other commands are the ones that CI runs", () => {
  expect(others).toEqual([]);
  for (const command of tests.trim().split(" && ")) expect(read(".ci/run").split("\n")).toContain(command);
});

test("package.json rules on each install script in the lockfile, so that npm warns of none", () => {
  const scripted = Object.entries(JSON.parse(read("package-lock.json")).packages)
    .filter(([path, { hasInstallScript }]) => path && hasInstallScript)
    .map(([path]) => path.replace(/^.*node_modules\//, ""));
  expect(Object.keys(JSON.parse(read("package.json")).allowScripts)).toEqual(expect.arrayContaining(scripted));
});

test("every link between the manual's pages leads to a file and a heading", () => {
  const pages = ["README.md", ...readdirSync(join(REPO, "docs")).map((name) => `docs/${name}`)];
  const prose = (page: string) => read(page).replace(/```.*?```/gs, "");
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w\s-]/g, "")
      .replaceAll(" ", "-");
  const broken = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [
        ...prose(page)
          .replace(/`[^`\n]*`/g, "")
          .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
      ].flatMap(([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        const found =
          existsSync(join(REPO, target)) &&
          (!anchor ||
            prose(target)
              .match(/^#+ .*/gm)
              .map(anchorOf)
              .includes(anchor));
        return found ? [] : `${page}: ${link}`;
      }),
    );
  expect(broken).toEqual([]);
});
