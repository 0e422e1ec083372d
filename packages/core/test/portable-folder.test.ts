import { afterEach, expect, test, vi } from "vitest";
import { localFolder, portableFolder } from "../src/base/places/portable-folder.ts";

afterEach(() => vi.unstubAllEnvs());

test.skipIf(process.platform === "win32").each([
  ["/home/ana/Dropbox/cpr", "/home/ana/src/shop", "~/Dropbox/cpr"],
  ["/home/ana/src/shop/team", "/home/ana/src/shop", "./team"],
  ["/mnt/c/Users/ana/OneDrive/cpr", "/mnt/c/Users/ana/shop", "../OneDrive/cpr"],
  ["/code/memory", "/code/shop", "../memory"],
  ["/media/ana/USB/cpr", "/home/ana/shop", "/media/$USER/USB/cpr"],
  ["/home/anabel/cpr", "/home/ana/shop", "/home/anabel/cpr"],
  ["/Volumes/team/cpr", "/shop", "/Volumes/team/cpr"],
])("%s is committed from %s as %s, and means the same folder again", (folder, root, committed) => {
  vi.stubEnv("HOME", "/home/ana");
  expect(portableFolder(folder, root)).toBe(committed);
  expect(localFolder(committed, root)).toBe(folder);
});
