import { CreateBucketCommand, PutBucketLifecycleConfigurationCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { expect, test } from "vitest";
import { opened, useBackend } from "../../../test/support/backends.ts";
import { failureOf, testBadNetwork, testConformance, useFromProcess } from "../../../test/support/network-storage.ts";
import { keysOf } from "../../../test/support/servers.ts";
import { sandbox } from "../../../test/support/setup.ts";

const minio = useBackend("s3");
const x = Buffer.from("x");
const WORKED = { code: 0, stdout: "heads/1-a\n", stderr: "" };
const at = (path: string) => ({ url: `s3://${path}?endpoint=${minio().endpoint}`, env: minio().remote().env });

testConformance(minio);
testBadNetwork(minio);

test("a missing bucket is an error for every call, never an absent key", async () => {
  const storage = await opened(at("nowhere/cpr"));
  const calls = [storage.get("a"), storage.put("a", x), storage.delete("a"), keysOf(storage), storage.warnings()];
  const message = `Remote s3://nowhere/cpr at ${minio().endpoint}: the bucket nowhere does not exist`;
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow(message)));
});

test.each(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])("a wrong %s is reported and not printed", async (name) => {
  const { url, env } = minio().remote();
  const message = await failureOf({ url, env: { ...env, [name]: "hunter2" } });
  expect(message).toContain("it refused the credentials");
  for (const secret of ["hunter2", env.AWS_SECRET_ACCESS_KEY]) expect(message).not.toContain(secret);
});

test("with no credentials anywhere, it says how to give them", async () => {
  const { stdout, stderr } = await useFromProcess({ url: minio().remote().url, env: {} });
  expect(stdout).toMatch(/no usable credentials were found.*Set AWS_ACCESS_KEY_ID/);
  expect(stderr).toBe("");
});

test("credentials can come from the environment, with no region and no notice on stderr", async () => {
  expect(await useFromProcess(at("memory/from-env"))).toEqual(WORKED);
});

test("credentials can come from the default profile, or from a named one that runs a program", async () => {
  const { url, env } = minio().remote();
  const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret } = env;
  const home = sandbox();
  home.write({
    ".aws/credentials": `[default]\naws_access_key_id = ${id}\naws_secret_access_key = ${secret}\n`,
    ".aws/config": ["team", "broken"]
      .map((name) => `[profile ${name}]\ncredential_process = node ${home.path(`${name}.cjs`)} hunter2\n`)
      .join(""),
    "team.cjs": `console.log(JSON.stringify({ Version: 1, AccessKeyId: "${id}", SecretAccessKey: "${secret}" }))`,
    "broken.cjs": "process.exit(1)",
  });
  const others = { HOME: home.dir, AWS_ACCESS_KEY_ID: "another", AWS_SECRET_ACCESS_KEY: "account" };
  expect(await useFromProcess({ url, env: { HOME: home.dir } })).toEqual(WORKED);
  expect(await useFromProcess({ url: `${url}&profile=team`, env: others })).toEqual(WORKED);
  const { stdout } = await useFromProcess({ url, env: { HOME: home.dir, AWS_PROFILE: "broken" } });
  expect(stdout).toContain("no usable credentials");
  expect(stdout).not.toContain("hunter2");
});

test("a store keeps to its prefix, and skips objects that stand for folders", async () => {
  const storage = await opened(at("memory/Team Ä+B/cpr/"));
  await storage.put("heads/1-a", x);
  for (const Key of ["Team Ä+B/cpr/commits/", "Team Ä+B/cpr-old/heads/2-b"]) {
    await minio().client.send(new PutObjectCommand({ Bucket: "memory", Key, Body: x }));
  }
  expect(await keysOf(storage)).toEqual(["heads/1-a"]);
  expect(await (await opened(at("memory/Team Ä+B/cpr"))).get("heads/1-a")).toEqual(x);
});

test("warnings name a lifecycle rule that deletes the store", async () => {
  const { client } = minio();
  const Bucket = "ruled";
  await client.send(new CreateBucketCommand({ Bucket }));
  const storage = await opened(at("ruled/cpr"));
  expect(await storage.warnings()).toEqual([]);
  const rule = (ID: string, Prefix: string) => ({
    ID,
    Status: "Enabled" as const,
    Filter: { Prefix },
    Expiration: { Days: 30 },
  });
  const Rules = [rule("logs", "logs/"), rule("tidy", "c")];
  await client.send(new PutBucketLifecycleConfigurationCommand({ Bucket, LifecycleConfiguration: { Rules } }));
  expect(await storage.warnings()).toEqual([expect.stringContaining('lifecycle rule "tidy", which deletes')]);
});
