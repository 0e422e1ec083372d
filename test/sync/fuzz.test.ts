import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { deflateRawSync } from "node:zlib";
import { sync as syncer } from "@cpr-memory/core/app/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { isExpected } from "../../packages/core/src/base/errors.ts";
import { prefixOf, Remote } from "../../packages/core/src/features/sync/remote/remote.ts";
import { hashOf } from "../../packages/core/src/model/commits/hash.ts";
import { opened } from "../support/backends.ts";
import { Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { filesUnder } from "./machines.ts";

const FIRST = "- One\n- Two\n";

/** A machine that has synced twice, and a way to sync that fails on anything but a message for the user. */
async function synced(box, run: number, env = {}) {
  const remote = new Folder(box.path(`remote${run}`));
  const on = (name: string) => box.machine("ana", name + run, { CPR_REMOTE: remote.dir, CPR_USER_NAME: "ana", ...env });
  async function sync(shop, options = {}) {
    const results = await (await open(shop.dir, shop.machine.env)).get(syncer).all({ spaces: ["shared"], ...options });
    expect(JSON.stringify(results)).not.toMatch(/undefined|is not a function|not iterable|Cannot read|out of range/);
  }
  const laptop = on("laptop").project({ ".cpr/MEMORY.md": FIRST });
  await sync(laptop);
  await sync(laptop.write({ ".cpr/NOTES.md": "- A note\n" }));
  const trySync = (shop, options = {}) =>
    sync(shop, options).catch((error) => {
      if (!isExpected(error)) throw error;
    });
  return { remote, laptop, desktop: on("desktop").project(), sync: trySync };
}

test.each([
  ["plain", {}],
  ["encrypted", { CPR_KEY: true }],
])("damaged bytes on a %s remote reach no file, and a repair heals it", async (_kind, { CPR_KEY }) => {
  const box = sandbox();
  const env = CPR_KEY ? { CPR_KEY: (await box.machine().project().cpr("key", "new")).trim() } : {};
  const harm = fc.record({ file: fc.nat(), at: fc.nat(), cut: fc.nat(40), junk: fc.uint8Array({ maxLength: 8 }) });
  let run = 0;
  const property = fc.asyncProperty(fc.array(harm, { minLength: 1, maxLength: 3 }), async (harms) => {
    const { remote, laptop, desktop, sync } = await synced(box, ++run, env);
    const whole = laptop.snapshot(".cpr");
    const objects = filesUnder(remote.dir).filter((path) => /\/(commits|heads)\//.test(path));
    for (const { file, at, cut, junk } of harms) {
      const path = objects.sort()[file % objects.length];
      const bytes = readFileSync(path);
      const from = at % (bytes.length + 1);
      writeFileSync(path, Buffer.concat([bytes.subarray(0, from), junk, bytes.subarray(from + cut)]));
    }
    await sync(desktop);
    expect(whole).toMatchObject(desktop.snapshot(".cpr"));
    await sync(laptop, { repair: true });
    await sync(desktop);
    for (const shop of [laptop, desktop]) expect(shop.snapshot(".cpr")).toEqual(whole);
  });
  await fc.assert(property, { seed: 31, numRuns: 25 });
});

test("a commit with the right id and any contents crashes nothing and costs no local edit", async () => {
  const box = sandbox();
  const hash = fc.constantFrom(hashOf(FIRST), hashOf("x\n"), hashOf(""), "0".repeat(32));
  const patch = fc.array(fc.oneof(fc.constantFrom("x\n", "", FIRST), fc.tuple(fc.nat(4), fc.nat(1e9))), {
    maxLength: 3,
  });
  const path = fc.constantFrom("MEMORY.md", "NOTES.md", "NOTES.md/a.md", "new.md", "", "..", "__proto__");
  const change = fc.record({ path, hash: fc.option(hash), from: hash, patch }, { requiredKeys: ["path", "hash"] });
  const contents = fc.record({
    kind: fc.constantFrom("edit", "edit", "merge", "cut"),
    time: fc.constantFrom("2026-03-05T10:00:00Z", "", "never"),
    changes: fc.array(change, { maxLength: 3 }),
    retired: fc.array(fc.tuple(fc.string(), fc.array(fc.string(), { maxLength: 2 })), { maxLength: 2 }),
  });
  const spoilt = fc.option(fc.tuple(fc.constantFrom("changes", "parents", "author", "cut"), fc.jsonValue()), {
    freq: 2,
  });
  let run = 0;
  const property = fc.asyncProperty(contents, spoilt, fc.boolean(), async (fields, junk, isRoot) => {
    const { remote, laptop, desktop, sync } = await synced(box, ++run);
    const storage = await opened({ url: pathToFileURL(remote.dir).href, env: {} });
    const space = new Remote(storage, prefixOf("shared", "shop", false), "", undefined);
    const parents = isRoot ? [] : (await space.list()).heads;
    const cut = fields.kind === "cut" ? { behind: [], gone: [], purges: [] } : undefined;
    const commit = { nonce: "", author: "bo", machine: "desk", parents, cut, ...fields };
    const bytes = deflateRawSync(JSON.stringify({ ...commit, ...(junk && { [junk[0]]: junk[1] }) }));
    const id = `${isRoot ? 1 : 3}-${hashOf(bytes)}`;
    await space.putCommit(id, bytes);
    await space.mark("head", id);

    await sync(laptop.write({ ".cpr/MEMORY.md": `${FIRST}- Three\n` }));
    expect(laptop.read(".cpr/MEMORY.md")).toContain("- Three\n");
    await sync(desktop);
    await sync(laptop);
    expect(desktop.read(".cpr/MEMORY.md")).toContain("- Three\n");
  });
  await fc.assert(property, { seed: 32, numRuns: 60 });
});
