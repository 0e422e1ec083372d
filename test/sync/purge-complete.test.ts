import { cpSync, readdirSync, renameSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import {
  CreateBucketCommand,
  ListObjectVersionsCommand,
  PutBucketVersioningCommand,
  PutObjectLegalHoldCommand,
} from "@aws-sdk/client-s3";
import { describe, expect, onTestFinished, test } from "vitest";
import { useBackend } from "../support/backends.ts";
import { project, sandbox } from "../support/setup.ts";

const commitsIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile() && /shared.*commits/.test(item.parentPath))
    .map((item) => join(item.parentPath, item.name));
const purge = (shop, text = "okapi") => shop.run(["purge", text, "--yes"]);
const status = async (shop) => (await shop.run(["status"])).stdout;

/** A project with the text in memory, on a folder remote. */
async function onFolder() {
  const box = sandbox();
  const shop = box.machine().project();
  await shop.cpr("remember", "The client is Okapi");
  await shop.cpr("remote", "set", box.path("usb"));
  return { box, shop, old: commitsIn(box.path("usb")) };
}

describe("a former remote that is unplugged", () => {
  test.each([[[]], [["--team", "--yes"]]])("fails the purge, and is cleared when it is back %j", async (flags) => {
    const { box, shop, old } = await onFolder();
    await shop.cpr("remote", "set", box.path("next"), ...flags);
    renameSync(box.path("usb"), box.path("away"));
    const named = `${box.path("usb")} may still hold older shared history`;
    expect(await purge(shop)).toMatchObject({ code: 1, stderr: expect.stringContaining(named) });
    await shop.run(["sync"]);
    expect(await status(shop)).toContain(named);

    renameSync(box.path("away"), box.path("usb"));
    await shop.cpr("sync", "--pull");
    expect(commitsIn(box.path("usb"))).toEqual(old);
    await shop.cpr("sync");
    expect(commitsIn(box.path("usb"))).toEqual([]);
    expect(await status(shop)).not.toContain("purge");
  });

  test("can be given up", async () => {
    const { box, shop } = await onFolder();
    await shop.cpr("remote", "set", box.path("next"));
    rmSync(box.path("usb"), { recursive: true });
    expect((await purge(shop)).code).toBe(1);
    expect(await shop.cpr("purge", "--give-up")).toContain(box.path("usb"));
    expect(await status(shop)).not.toContain("purge");
    expect((await purge(shop, "client")).code).toBe(0);
  });
});

test("a purge that is made offline is named until it reaches the remote", async () => {
  const { box, shop, old } = await onFolder();
  renameSync(box.path("usb"), box.path("away"));
  expect(await purge(shop)).toMatchObject({ code: 1, stdout: "Purged in part.\n" });
  expect(await status(shop)).toContain(`It has not reached ${box.path("usb")} yet`);
  renameSync(box.path("away"), box.path("usb"));
  expect(await purge(shop)).toMatchObject({ code: 0, stdout: expect.stringContaining("earlier purge is complete") });
  expect(commitsIn(box.path("usb")).filter((path) => old.includes(path))).toEqual([]);
});

test("a purge that a wrong key stops does not say that the text is gone", async () => {
  const { shop } = await onFolder();
  const env = { CPR_KEY: (await shop.cpr("key", "new")).trim() };
  const result = await shop.run(["purge", "okapi", "--yes"], { env });
  expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("still in the shared memory") });
});

test("a sync client's copies of files and folders go, and so do those that turn up later", async () => {
  const { box, shop, old } = await onFolder();
  const [path] = old;
  const copies = [`${path} (1)`, `${path} 2`, `${path} - Copy`, `${path}-LAPTOP`, path.replace(/[^/]+$/, ".$&.icloud")];
  for (const copy of [
    ...copies,
    path.replace("/commits/", "/commits (1)/"),
    path.replace("/commits/0/", "/commits/0 2/"),
  ])
    cpSync(path, copy);
  cpSync(path, box.path("late"));
  expect((await purge(shop)).code).toBe(0);
  const left = commitsIn(box.path("usb"));
  expect(left).toHaveLength(1);
  cpSync(box.path("late"), `${path} (2)`);
  await purge(shop);
  expect(commitsIn(box.path("usb"))).toEqual(left);
});

test.each(["latin1", "utf16le"])(
  "a file in %s fails the purge, and is purged once it can be read",
  async (encoding) => {
    const text = "- Café Okapi pays late\n";
    const shop = project({ ".cpr/topics/old.md": Buffer.from(text, encoding) });
    const result = await purge(shop, "café okapi");
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(/purge is not complete.*topics\/old\.md/) });
    expect(await status(shop)).toMatch(/purge is not complete.*topics\/old\.md/);
    shop.write({ ".cpr/topics/old.md": text });
    await shop.cpr("sync");
    expect(shop.read(".cpr/topics/old.md")).toBe("- [purged] pays late\n");
    expect(await status(shop)).not.toContain("purge");
  },
);

test("backups and files that sync leaves out lose the text too", async () => {
  const names = [".cpr/TODO.md~", ".cpr/topics/what?.md", ".cpr/private/.hidden.md"];
  const shop = project({ ...Object.fromEntries(names.map((name) => [name, "Okapi\n"])), ".cpr/.DS_Store": "\0" });
  expect((await purge(shop)).code).toBe(0);
  expect(names.map((name) => shop.read(name))).toEqual(names.map(() => "[purged]\n"));
});

test.each(["NFC", "NFD"])("a text typed in %s goes however its letters are composed", async (form) => {
  const name = "Renée Müller 한글";
  const spellings = [name, name.normalize("NFD"), name.replace("é", "e\u0301")];
  const lines = (names) => names.map((each, index) => `- ${index} ${each} cafe\u0301\n`).join("");
  const shop = project({ ".cpr/MEMORY.md": lines(spellings) });
  expect((await purge(shop, name.normalize(form))).code).toBe(0);
  expect(shop.read(".cpr/MEMORY.md")).toBe(lines(spellings.map(() => "[purged]")));
});

describe("a bucket with versioning", () => {
  const minio = useBackend("s3");

  async function onBucket(Bucket, ObjectLockEnabledForBucket = false) {
    const { client, endpoint } = minio();
    await client.send(new CreateBucketCommand({ Bucket, ObjectLockEnabledForBucket }));
    await client.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: "Enabled" } }));
    const shop = sandbox().machine("ana", "laptop", minio().remote().env).project();
    await shop.cpr("remember", "The client is Okapi");
    await shop.cpr("remote", "set", `s3://${Bucket}/cpr?endpoint=${endpoint}`);
    const versions = async () =>
      (await client.send(new ListObjectVersionsCommand({ Bucket }))).Versions.filter(({ Key }) =>
        Key.includes("/shared/commits/"),
      );
    return { shop, versions };
  }

  test("keeps no version from before a purge", async () => {
    const { shop, versions } = await onBucket("versioned");
    const [{ Key }] = await versions();
    expect((await purge(shop)).code).toBe(0);
    expect(await versions()).toEqual([
      expect.objectContaining({ IsLatest: true, Key: expect.not.stringMatching(Key) }),
    ]);
  });

  test("keeps no plain version once a key is set, and says so for as long as it refuses", async () => {
    const { shop, versions } = await onBucket("keyed", true);
    const [{ Key, VersionId }] = await versions();
    const hold = (Status) =>
      minio().client.send(new PutObjectLegalHoldCommand({ Bucket: "keyed", Key, VersionId, LegalHold: { Status } }));
    await hold("ON");
    expect(await shop.run(["key", "set"], { input: await shop.cpr("key", "new") })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Unencrypted copies may be left.*sync --encrypt/s),
    });
    await hold("OFF");
    await shop.cpr("sync", "--encrypt");
    expect(await versions()).toEqual([expect.objectContaining({ Key, IsLatest: true })]);
    expect((await versions())[0].VersionId).not.toBe(VersionId);
  });

  test.each([
    ["unlisted", 1],
    ["memory", 0],
  ])("is told from a plain one with no right to list versions: %s", async (bucket, code) => {
    const { endpoint, remote } = minio();
    if (code) await onBucket(bucket);
    // Stands for credentials with only the rights that sync needs.
    const gate = createServer((asked, answer) => {
      if (/[?&]version(s|ing)\b/.test(asked.url))
        return answer.writeHead(403).end("<Error><Code>AccessDenied</Code></Error>");
      const { method, headers } = asked;
      asked.pipe(
        request(endpoint + asked.url, { method, headers }, (got) =>
          got.pipe(answer.writeHead(got.statusCode, got.headers)),
        ),
      );
    });
    await new Promise((done) => gate.listen(0, "127.0.0.1", done));
    onTestFinished(() => void gate.close());
    const CPR_REMOTE = `s3://${bucket}/gated?endpoint=http://127.0.0.1:${gate.address().port}`;
    const shop = sandbox()
      .machine("ana", "laptop", { ...remote().env, CPR_REMOTE })
      .project({ ".cpr/MEMORY.md": "- Okapi\n" });
    await shop.cpr("sync");
    const { code: exit, stderr } = await purge(shop);
    expect([exit, stderr.includes("s3:ListBucketVersions")]).toEqual([code, code === 1]);
  });

  test("fails the purge for as long as it refuses to delete one", async () => {
    const { shop, versions } = await onBucket("held", true);
    const [{ Key, VersionId }] = await versions();
    const hold = (Status) =>
      minio().client.send(new PutObjectLegalHoldCommand({ Bucket: "held", Key, VersionId, LegalHold: { Status } }));
    await hold("ON");
    expect(await purge(shop)).toMatchObject({ code: 1, stderr: expect.stringContaining("s3:DeleteObjectVersion") });
    expect(await status(shop)).toContain("the bucket keeps old versions");
    await hold("OFF");
    await shop.cpr("sync");
    expect((await versions()).map((version) => version.Key)).not.toContain(Key);
    expect(await status(shop)).not.toContain("purge");
  });
});
