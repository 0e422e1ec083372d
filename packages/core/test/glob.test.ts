import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { filesMatching } from "../src/base/files/glob.ts";

const root = mkdtempSync(join(tmpdir(), "cpr-glob-"));
afterAll(() => rmSync(root, { recursive: true }));

for (const path of [
  "a.md",
  ".hidden/b.md",
  "docs/c.md",
  "docs/deep/d.md",
  "app/(shop)/e.md",
  "node_modules/x/f.md",
  "clone/.git",
  "clone/g.md",
]) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), "");
}
symlinkSync("a.md", join(root, "link.md"));
symlinkSync("missing.md", join(root, "broken.md"));
symlinkSync("docs", join(root, "linked"));

test("wildcards find linked and hidden files, and enter no dependency, other checkout or linked folder", () => {
  expect(filesMatching(root, "**/*.md")).toEqual([
    ".hidden/b.md",
    "a.md",
    "app/(shop)/e.md",
    "docs/c.md",
    "docs/deep/d.md",
    "link.md",
  ]);
});

test.each([
  ["./docs/*.md", ["docs/c.md"]],
  ["{docs,docs/deep}/*.md", ["docs/c.md", "docs/deep/d.md"]],
  ["app/(shop)/e.md", ["app/(shop)/e.md"]],
  ["node_modules/x/*.md", ["node_modules/x/f.md"]],
  ["clone/*.md", ["clone/g.md"]],
  ["linked/*.md", ["linked/c.md"]],
  ["docs", []],
  ["nowhere/*.md", []],
  ["a.md/*", []],
])("%s stands for %j", (pattern, expected) => {
  expect(filesMatching(root, pattern)).toEqual(expected);
});

test("a pattern may lead up from the folder, or be absolute", () => {
  expect(filesMatching(join(root, "app"), "../docs/*.md")).toEqual(["../docs/c.md"]);
  expect(filesMatching(join(root, "app"), `${root}/docs/*.md`)).toEqual([`${root}/docs/c.md`]);
});
