import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const FAULTS = {
  "held.cjs": `const fs = require("node:fs"), rename = fs.renameSync, codes = process.env.REFUSALS.split(" ");
    let calls = 0;
    fs.renameSync = (from, to) => {
      const code = codes[calls++ % codes.length];
      if (code === "ok") return rename(from, to);
      throw Object.assign(new Error(code + ": rename"), { code, syscall: "rename" });
    };`,
  "onedrive.cjs": `const { prototype } = require("node:fs").Dirent;
    prototype.isSymbolicLink = () => true;
    prototype.isFile = prototype.isDirectory = () => false;`,
};
const loading = (box: Folder, name: string) => ({ NODE_OPTIONS: `--require ${box.path(name)}` });

test("a write waits for a file that another program holds for a moment, and gives up on one that stays held", async () => {
  const box = sandbox().write(FAULTS);
  const project = box.machine("ana").project();
  const add = (text: string, REFUSALS: string) =>
    project.run(["todo", "add", text], { env: { ...loading(box, "held.cjs"), REFUSALS } });
  expect(await add("Add refunds", "EPERM EBUSY EACCES ok")).toMatchObject({ code: 0, stderr: "" });
  expect((await add("Add coupons", "EPERM")).code).toBe(1);
  expect(await project.cpr("todo", "list")).toContain("Add refunds");
});

test("in a OneDrive folder memory is searched and synced, and a real link is still not followed", async () => {
  const box = sandbox().write(FAULTS);
  const remote = { CPR_REMOTE: new Folder(box.path("remote")).dir };
  const files = {
    ".cpr/notes/jam.md": "# Jam\n\nGooseberries set quickly\n",
    "outside.md": "Gooseberries elsewhere\n",
  };
  const first = box.machine("bo", "laptop", { ...remote, ...loading(box, "onedrive.cjs") }).project(files);
  symlinkSync(first.path("outside.md"), first.path(".cpr/notes/link.md"));
  expect(await first.cpr("search", "gooseberries")).toContain("set quickly");
  await first.run(["sync"]);
  const second = box.machine("bo", "desktop", remote).project();
  await second.cpr("sync");
  expect(second.snapshot(".cpr/notes")).toEqual({ "jam.md": files[".cpr/notes/jam.md"] });
});
