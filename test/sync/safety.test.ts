import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { prefixOf, Remote } from "../../packages/core/src/features/sync/remote/remote.ts";
import { encodeCommit } from "../../packages/core/src/model/commits/codec.ts";
import { hashOf } from "../../packages/core/src/model/commits/hash.ts";
import { opened } from "../support/backends.ts";
import { Folder } from "../support/sandbox.ts";
import { Transcript } from "../support/transcript.ts";
import { filesUnder, holding, syncInTurn, twoMachines } from "./machines.ts";

const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Puts a commit with these files on the remote, as another program might. */
async function plant(remote, files) {
  const storage = await opened({ url: pathToFileURL(remote.dir).href, env: {} });
  const space = new Remote(storage, prefixOf("shared", "shop", false), "", undefined);
  const changes = Object.entries(files).map(([path, text]) => ({ path, hash: hashOf(text), patch: [text] }));
  const about = { nonce: "", author: "bo", machine: "desk", time: "2026-03-05T10:00:00Z" };
  const { id, bytes } = encodeCommit({ ...about, kind: "edit", parents: [], changes, retired: [] });
  await space.putCommit(id, bytes);
  await space.mark("head", id);
}

describe("secrets (field report 10)", () => {
  test("a pasted key is in no file, index, history or remote", async () => {
    const { box, laptop, desktop } = twoMachines();
    const transcript = new Transcript().prompt(`Deploy with ${KEY}`).reply("Done.").save(laptop);
    await laptop.cpr("capture");
    await laptop.cpr("remember", `Deploy with ${KEY}`);
    await syncInTurn(laptop, desktop);
    expect(await desktop.cpr("search", "deploy")).toContain("MEMORY.md");
    expect(holding(box.dir, new RegExp(KEY))).toEqual([transcript]);
  });

  test.each([KEY, "<private>okapi</private>"])(
    "a file with %s typed in is held back, and the rest syncs",
    async (secret) => {
      const { box, laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "- One\n" });
      await syncInTurn(laptop, desktop);
      laptop.write({ ".cpr/MEMORY.md": `- One\n- Two ${secret}\n`, ".cpr/NOTES.md": "- A note\n" });
      desktop.write({ ".cpr/MEMORY.md": "- Zero\n- One\n" });
      await desktop.cpr("sync");
      expect((await laptop.run(["sync"])).stderr).toMatch(/\.cpr\/MEMORY\.md: Line 2 has a secret/);
      await desktop.cpr("sync");
      expect(desktop.read(".cpr/NOTES.md")).toBe("- A note\n");
      expect(await laptop.cpr("status")).toContain("MEMORY.md is held back");
      expect(holding(box.dir, new RegExp(secret))).toEqual([laptop.path(".cpr/MEMORY.md")]);

      laptop.write({ ".cpr/MEMORY.md": "- One\n- Two\n" });
      await syncInTurn(laptop, desktop);
      expect(desktop.read(".cpr/MEMORY.md")).toBe("- Zero\n- One\n- Two\n");
    },
  );
});

describe("encryption", () => {
  test("the remote sees neither text nor names, also of what it held before, and a wrong key changes nothing", async () => {
    const { box, remote, laptop, desktop } = twoMachines({ ".cpr/topics/okapi.md": "- Stripes\n" });
    await laptop.cpr("sync");
    const [key, wrong] = [await laptop.cpr("key"), await laptop.cpr("key")];
    expect((await laptop.run(["key", "set"], { input: key })).code).toBe(0);
    await laptop.cpr("remember", "More stripes");
    await laptop.cpr("sync");
    expect(holding(remote.dir, /okapi|stripes|MEMORY|laptop|shop/i)).toEqual([]);

    desktop.write({ ".cpr/NOTES.md": "- A note\n" });
    const before = box.snapshot(".", /\/\.?state\//);
    expect((await desktop.run(["sync"])).stderr).toContain("has no key for it");
    expect((await desktop.run(["sync"], { env: { CPR_KEY: wrong } })).stderr).toContain("another key");
    expect((await desktop.run(["key", "set"], { input: wrong })).stderr).toContain("another key");
    expect((await desktop.run(["key", "set"], { input: "password" })).stderr).toContain("not a key");
    expect(box.snapshot(".", /\/\.?state\//)).toEqual(before);

    await desktop.run(["key", "set"], { input: key });
    expect(desktop.read(".cpr/topics/okapi.md")).toBe("- Stripes\n");
  });

  test("a wiped remote is not filled again in clear", async () => {
    const { remote, laptop } = twoMachines({ ".cpr/MEMORY.md": "- Okapi\n" });
    await laptop.run(["sync"], { env: { CPR_KEY: await laptop.cpr("key") } });
    for (const path of filesUnder(remote.dir)) rmSync(path);
    expect((await laptop.run(["sync"])).code).toBe(1);
    expect(holding(remote.dir, /Okapi/)).toEqual([]);
  });
});

describe("what comes from a remote", () => {
  test("is never written outside its space", async () => {
    const { box, remote, laptop } = twoMachines();
    const paths = [
      "../x.md",
      `${box.dir}/x.md`,
      ".state/x.md",
      "private/x.md",
      "Private/x.md",
      "a/../../x.md",
      "a\\..\\x.md",
    ];
    await plant(remote, { ...Object.fromEntries(paths.map((path) => [path, "x"])), "MEMORY.md": "- One\n" });
    const { stderr } = await laptop.run(["sync"]);
    expect(stderr.match(/not a safe path/g)).toHaveLength(paths.length);
    expect(filesUnder(box.dir).filter((path) => path.endsWith("x.md"))).toEqual([]);
    expect(laptop.read(".cpr/MEMORY.md")).toBe("- One\n");
  });

  test("does not pass through a symbolic link, in either direction", async () => {
    const { box, remote, laptop } = twoMachines();
    const outside = new Folder(box.path("outside")).write({ "own.md": "Okapi" });
    symlinkSync(outside.dir, laptop.path(".cpr/topics"));
    await plant(remote, { "topics/api.md": "- One\n" });
    expect((await laptop.run(["sync"])).stderr).toContain("symbolic link");
    expect([outside.snapshot(), holding(remote.dir, /Okapi/)]).toEqual([{ "own.md": "Okapi" }, []]);
  });

  test("keeps both of two names that differ only in case, or says why not", async () => {
    const { remote, laptop } = twoMachines({ ".cpr/topics/api.md": "- Mine\n" });
    await plant(remote, { "topics/API.md": "- Theirs\n" });
    const { stderr } = await laptop.run(["sync"]);
    expect(laptop.read(".cpr/topics/api.md")).toBe("- Mine\n");
    expect(laptop.read(".cpr/topics/API.md") + stderr).toMatch(/Theirs|differs only in case/);
  });

  test("is refused if a file is over the limit", async () => {
    const { remote, laptop } = twoMachines();
    await plant(remote, { "MEMORY.md": "x".repeat(33 * 2 ** 20) });
    expect((await laptop.run(["sync"])).stderr).toContain("incomplete or damaged");
    expect(laptop.exists(".cpr/MEMORY.md")).toBe(false);
  });

  test("cannot send escapes to a terminal or a model", async () => {
    const { remote, laptop } = twoMachines();
    await plant(remote, { "TODO.md": "- [ ] Okapi \u001b]0;title\u0007\u001b[2J\u009b31m\u202e stripes\n" });
    await laptop.cpr("sync");
    const commands = [["resume"], ["todo", "list"], ["search", "okapi"], ["show", "TODO.md"], ["history", "TODO.md"]];
    const outputs = await Promise.all(commands.map((args) => laptop.cpr(...args)));
    for (const output of [...outputs, (await laptop.hook("SessionStart", { source: "startup" })).context]) {
      expect(output).toContain("Okapi");
      expect(output).not.toMatch(/[^\n\t\P{Cc}]|\u202e/u);
    }
  });

  test("in a newer format is refused, and left as it is", async () => {
    const { remote, laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "- One\n" });
    await laptop.cpr("sync");
    const format = filesUnder(remote.dir).find((path) => path.endsWith("/format"));
    remote.write({ [format]: { ...JSON.parse(readFileSync(format, "utf8")), format: 3 } });
    const before = remote.snapshot();
    desktop.write({ ".cpr/NOTES.md": "- A note\n" });
    expect(await desktop.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Update cpr") });
    expect(remote.snapshot()).toEqual(before);
  });
});
