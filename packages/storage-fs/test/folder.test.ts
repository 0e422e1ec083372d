import { renameSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { keysOf } from "../../../test/support/servers.ts";
import { sandbox } from "../../../test/support/setup.ts";
import { testStorage } from "../../core/src/ports/storage/conformance.ts";
import { MAX_OBJECT_BYTES } from "../../core/src/ports/storage/storage.ts";
import { openFolder } from "../src/folder-storage.ts";

const open = (path: string, create = false) => openFolder(pathToFileURL(path), { env: {}, create });
const x = Buffer.from("x");

testStorage(test, async () => {
  const box = sandbox();
  const root = box.path("My Drive #1/mémoire 100%");
  await open(root, true);
  return {
    open: () => open(root),
    disconnect: () => renameSync(root, box.path("unplugged")),
    reconnect: () => renameSync(box.path("unplugged"), root),
  };
});

test("an unmounted drive is an error, and nothing is written in its place", async () => {
  const box = sandbox();
  const storage = await open(box.path("usb/cpr"));
  const message = `Remote ${box.path("usb/cpr")}: the folder does not exist. If it is on a drive, mount the drive`;
  await expect(keysOf(storage, "heads/")).rejects.toThrow(message);
  await expect(storage.put("heads/1-a", x)).rejects.toThrow(message);
  await expect(storage.warnings()).rejects.toThrow(message);
  expect(box.exists("usb")).toBe(false);
});

test("a file in place of the folder is an error", async () => {
  const path = sandbox().write({ remote: "text" }).path("remote");
  await expect(keysOf(await open(path))).rejects.toThrow("is a file, not a folder");
  await expect((await open(path)).get("a")).rejects.toThrow("is a file, not a folder");
  await expect(open(path, true)).rejects.toThrow("a file is in the way");
});

test("what sync clients, file managers and killed writers leave behind is not listed", async () => {
  const names = [
    "heads/1-a",
    "heads/1-a (ana's conflicted copy 2026-03-01)",
    "heads/1-a (1)",
    "heads/1-a.sync-conflict-20260301-101500-ABCDEFG",
    "heads/.syncthing.2-b.tmp",
    "heads/~syncthing~2-b.tmp",
    "heads/.2-b.cpr-k3j.tmp",
    "heads/.2-b.icloud",
    "heads/._1-a",
    "heads/.DS_Store",
    "heads/desktop.ini",
    "heads/Thumbs.db",
    ".stversions/heads/0-z",
    ".dropbox.cache/old",
  ];
  const box = sandbox().write(Object.fromEntries(names.map((name) => [name, "x"])));
  expect(await keysOf(await open(box.dir))).toEqual(["heads/1-a"]);
});

test("deleting a key deletes its conflict copies and abandoned writes, and nothing else", async () => {
  const kept = ["c/.3-c.cpr-live.tmp", "c/1-ab", "c/2-b (conflicted copy 2026-03-01)", "c/notes (1).txt"];
  const gone = [
    "c/1-a",
    "c/1-a (ana's conflicted copy 2026-03-01)",
    "c/1-a.sync-conflict-20260301-101500-ABCDEFG",
    "c/.4-d.cpr-dead.tmp",
  ];
  const box = sandbox().write(Object.fromEntries([...kept, ...gone].map((name) => [name, "x"])));
  utimesSync(box.path("c/.4-d.cpr-dead.tmp"), 0, 0);
  await (await open(box.dir)).delete("c/1-a");
  expect(Object.keys(box.snapshot())).toEqual(kept);
});

test("symbolic links in the folder are never followed", async () => {
  const box = sandbox().write({ "outside/file": "private", "remote/heads/1-a": "x" });
  symlinkSync(box.path("outside"), box.path("remote/commits"), "junction");
  symlinkSync(box.path("outside/file"), box.path("remote/heads/2-b"));
  const storage = await open(box.path("remote"));
  expect(await keysOf(storage)).toEqual(["heads/1-a"]);
  for (const call of [
    () => storage.get("heads/2-b"),
    () => storage.get("commits/file"),
    () => storage.put("commits/0/new", x),
    () => storage.delete("commits/file"),
    () => keysOf(storage, "commits/"),
  ]) {
    await expect(call()).rejects.toThrow("is a symbolic link");
  }
  await storage.put("heads/2-b", x);
  expect(box.snapshot("outside")).toEqual({ file: "private" });
});

test("the folder itself may be a symbolic link", async () => {
  const box = sandbox().write({ "drive/heads/1-a": "x" });
  symlinkSync(box.path("drive"), box.path("link"), "junction");
  const storage = await open(box.path("link"));
  await storage.put("heads/2-b", x);
  expect(await keysOf(storage)).toEqual(["heads/1-a", "heads/2-b"]);
  expect(await storage.warnings()).toEqual([]);
});

test("a file over the size limit is refused rather than read", async () => {
  const box = sandbox().write({ huge: "" });
  truncateSync(box.path("huge"), MAX_OBJECT_BYTES + 1);
  await expect((await open(box.dir)).get("huge")).rejects.toThrow("huge is larger than the limit of 256 MB");
});
