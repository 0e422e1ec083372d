import { randomBytes } from "node:crypto";
import { chmodSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { behindProxy, opened, useBackend } from "../../../test/support/backends.ts";
import { failureOf } from "../../../test/support/network-storage.ts";
import { keysOf } from "../../../test/support/servers.ts";
import { sandbox } from "../../../test/support/setup.ts";
import { hasCredentials, isSamePlace, parseAddress, publicAddress } from "../../core/src/base/places/address.ts";
import { parseAddress as forGit } from "../src/address.ts";
import { openGit } from "../src/open.ts";

const host = useBackend("git-http");
const REF = "refs/cpr/memory";
const urlOf = (text: string) => parseAddress(text, "/work", "That");

test.each([
  ["git", undefined, REF],
  ["git?ref=refs/heads/cpr-memory", undefined, "refs/heads/cpr-memory"],
  ["git@example.com:acme/shop.git", "git@example.com:acme/shop.git", REF],
  ["ana@nas:/srv/memory.git?ref=refs/cpr/ana", "ana@nas:/srv/memory.git", "refs/cpr/ana"],
  ["git+ssh://git@example.com:2222/~ana/memory", "ssh://git@example.com:2222/~ana/memory", REF],
  ["git+https://example.com/acme/My%20Shop?ref=refs/cpr/v1.2", "https://example.com/acme/My%20Shop", "refs/cpr/v1.2"],
  ["git+file:///srv/ana@acme/My%20Shop.git", "/srv/ana@acme/My Shop.git", REF],
])("%s is committed as it is, and read right", (text, location, ref) => {
  const url = urlOf(text);
  expect([publicAddress(url), hasCredentials(url), forGit(url)]).toEqual([text, false, { location, ref }]);
  expect(urlOf(url.href).href).toBe(url.href);
});

test.each([
  "git?branch=main",
  "git?ref=memory",
  "git?ref=refs/memory",
  "git?ref=refs/tags/v1",
  "git?ref=refs/cpr/*",
  "git?ref=refs/cpr/a:refs/heads/main",
  "git?ref=refs/cpr/a.lock",
  "git+https://example.com",
  "git+https://example.com/a%0Ab",
  "git+ssh://git:hunter2@example.com/shop",
  "git+scp://ext///true",
  "git+file://host/shop.git",
])("%s is refused", (text) => {
  expect(() => forGit(urlOf(text))).toThrow(/^(?!.*hunter2)The remote's URL .*The form is git,/);
});

test("a token is a credential, and one repository is one place for each ref", () => {
  const url = urlOf("git+https://hunter2@example.com/acme/shop");
  expect([publicAddress(url), hasCredentials(url)]).toEqual(["git+https://example.com/acme/shop", true]);
  expect(isSamePlace(url, urlOf("git@Example.com:acme/shop.git"))).toBe(true);
  expect(isSamePlace(url, urlOf("git@example.com:acme/shop.git?ref=refs/cpr/other"))).toBe(false);
  expect(isSamePlace(url, urlOf("git@example.com:acme/shop-2.git"))).toBe(false);
});

test("twenty machines that push at once lose nothing, and each batch lands whole", async () => {
  const remote = host().remote();
  const keys = Array.from({ length: 20 }, (_, n) => [`commits/${n}`, `heads/${n}`]);
  await Promise.all(
    keys.map(async (own) => {
      const storage = await opened(remote);
      await storage.batch(async () => {
        for (const key of own) await storage.put(key, Buffer.from(key));
      });
    }),
  );
  expect(await keysOf(await opened(remote))).toEqual(keys.flat().sort());
  expect(host().git(remote.url, "rev-list", "--count", REF)).toBe("20\n");
});

test("a batch reads its own writes, and one that throws stores nothing", async () => {
  const storage = await opened(host().remote());
  await storage.put("a/old", Buffer.from("1"));
  const batch = storage.batch(async () => {
    await storage.delete("a/old");
    await storage.put("a/new", Buffer.from("2"));
    throw new Error(`${await keysOf(storage)} ${await storage.get("a/new")} ${await storage.get("a/old")}`);
  });
  await expect(batch).rejects.toThrow("a/new 2 undefined");
  expect(await keysOf(storage)).toEqual(["a/old"]);
});

test("writing and reading 2,000 keys starts no more processes than one key does", async () => {
  const box = sandbox();
  box.write({ "bin/git": `#!/bin/sh\necho "$1" >> '${box.path("log")}'\nPATH='${process.env.PATH}' exec git "$@"\n` });
  chmodSync(box.path("bin/git"), 0o755);
  const started = async (count: number) => {
    const { url, env, inProcess } = host().remote();
    const keys = Array.from({ length: count }, (_, n) => `commits/${n}`);
    box.write({ log: "" });
    for (const writes of [true, false]) {
      const storage = await openGit(new URL(url), {
        env: { ...inProcess(), ...env, PATH: box.path("bin") },
        snapshot: true,
      });
      onTestFinished(() => storage.close());
      if (writes) await storage.batch(() => Promise.all(keys.map((key) => storage.put(key, Buffer.from(key)))));
      else for (const key of keys) expect(String(await storage.get(key))).toBe(key);
    }
    return box.read("log");
  };
  expect(await started(2000)).toBe(await started(1));
});

test("a repository with many refs is asked for one of them only", async () => {
  const { proxy, ...remote } = await behindProxy(host().remote());
  const storage = await opened(remote);
  await storage.put("a", Buffer.from("1"));
  const id = host().git(remote.url, "rev-parse", REF).trim();
  const refs = Array.from({ length: 5000 }, (_, n) => `${id} refs/pull/${n}/head\n`);
  host().box.write({ [`${host().dirOf(remote.url)}/packed-refs`]: refs.join("") });
  const later = await opened(remote);
  await later.get("a");
  proxy.resetCounts();
  expect(await keysOf(later)).toEqual(["a"]);
  expect(proxy.bytesDown).toBeLessThan(5000);
});

test("a broken upload and a broken download are tried again", async () => {
  const { proxy, ...remote } = await behindProxy(host().remote());
  const bytes = randomBytes(200_000);
  proxy.cutAfter(100_000, "up");
  await (await opened(remote)).put("a", bytes);
  proxy.cutAfter(100_000, "down");
  expect(bytes.equals(await (await opened(remote)).get("a"))).toBe(true);
  expect(proxy.bytesUp).toBeGreaterThan(290_000);
  expect(proxy.bytesDown).toBeGreaterThan(290_000);
});

test("an ssh that stays behind, as one that shares its connection does, is not waited for", async () => {
  const box = sandbox().write({ held: "" });
  const remote = host().remote();
  const master = `(while [ -e '${box.path("held")}' ]; do sleep 1; done) >/dev/null </dev/null &`;
  const env = { GIT_SSH_VARIANT: "simple", GIT_SSH_COMMAND: `f() { ${master} sh -c "$2"; }; f` };
  const storage = await opened({ ...remote, url: `git+ssh://work${host().dirOf(remote.url)}`, env });
  await storage.put("a", Buffer.from("1"));
  expect(await keysOf(storage)).toEqual(["a"]);
});

test("a missing repository, a missing git and a newer layout are each named", async () => {
  const remote = host().remote();
  const git = (...args: string[]) =>
    host()
      .git(remote.url, "-c", "user.name=a", "-c", "user.email=a@a", ...args)
      .trim();
  git("update-index", "--add", "--cacheinfo", `100644,${git("hash-object", "-w", "HEAD")},.cpr-store-2`);
  git("update-ref", REF, git("commit-tree", "-m.", git("write-tree")));
  expect(await failureOf(remote)).toMatch(/^Remote git\+http:.*has layout 2.*Update cpr/);
  expect(await failureOf({ ...remote, env: { PATH: "/nowhere" } })).toMatch(/: git is not installed/);
  rmSync(host().dirOf(remote.url), { recursive: true });
  expect(await failureOf(remote)).toMatch(/there is no such repository/);
});
