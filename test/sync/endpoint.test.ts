import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { knownRemotes } from "../../packages/core/src/features/sync/remote/known.ts";
import { requireSettled } from "../../packages/core/src/features/sync/remote/settle.ts";
import { parseAddress } from "../../packages/storage-s3/src/address.ts";
import { createClient } from "../../packages/storage-s3/src/client.ts";
import { opened, useBackend } from "../support/backends.ts";
import { keysOf } from "../support/servers.ts";
import { sandbox } from "../support/setup.ts";

const minio = useBackend("s3");

/** Another project's endpoint, which counts what it is sent. */
async function otherServer() {
  const other = { requests: 0, url: "" };
  const server = createServer((_request, response) => {
    other.requests++;
    response.writeHead(403).end();
  });
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  onTestFinished(() => void server.close());
  other.url = `http://127.0.0.1:${server.address().port}`;
  return other;
}

const WAYS = {
  AWS_ENDPOINT_URL: (url) => ({ env: { AWS_ENDPOINT_URL: url } }),
  AWS_ENDPOINT_URL_S3: (url) => ({ env: { AWS_ENDPOINT_URL_S3: url } }),
  "a profile's endpoint_url": (url) => ({
    env: { AWS_PROFILE: "dev" },
    config: `[profile dev]\nregion = us-east-1\nendpoint_url = ${url}\n`,
  }),
  "a profile's services": (url) => ({
    config: `[default]\nregion = us-east-1\nservices = own\n[services own]\ns3 =\n  endpoint_url = ${url}\n`,
  }),
};

function runner() {
  const shop = sandbox().machine("ana", "laptop", minio().remote().env).project();
  const run = ({ env, config = "" }, ...args) => {
    shop.machine.home.write({ ".aws/config": config });
    return shop.run(args, { env });
  };
  return { shop, run };
}

test.each(Object.entries(WAYS))("a remote stays where it was set when %s changes", async (_name, way) => {
  const [{ shop, run }, other] = [runner(), await otherServer()];
  const remote = minio().remote();
  expect(await run(way(minio().endpoint), "remote", "set", remote.url.split("?")[0])).toMatchObject({ code: 0 });
  const before = await keysOf(await opened(remote));
  await shop.cpr("remember", "Port 5432");
  const moved = way(other.url);
  const result = await run({ ...moved, env: { ...moved.env, AWS_USE_FIPS_ENDPOINT: "true" } }, "sync");
  expect({ code: result.code, requests: other.requests }).toEqual({ code: 0, requests: 0 });
  expect((await keysOf(await opened(remote))).length).toBeGreaterThan(before.length);
});

test("the team's endpoint is written into .cprrc", async () => {
  const { shop, run } = runner();
  await run(WAYS.AWS_ENDPOINT_URL(minio().endpoint), "remote", "set", "s3://memory/team", "--team", "--yes");
  expect(JSON.parse(shop.read(".cprrc")).remote).toBe(`s3://memory/team?endpoint=${minio().endpoint}`);
});

test("a saved address with no endpoint follows no variable, and one command settles it", async () => {
  const [{ shop, run }, other] = [runner(), await otherServer()];
  shop.machine.home.write({ "cpr/config.json": { remote: "s3://memory/old" } });
  await shop.cpr("remember", "Okapi");
  expect((await run(WAYS.AWS_ENDPOINT_URL(other.url), "sync")).code).toBe(1);
  expect(other.requests).toBe(0);

  const own = WAYS.AWS_ENDPOINT_URL(minio().endpoint);
  const [, address] = /cpr remote set '(.+?)'/.exec((await run(own, "sync")).stderr);
  expect(await run(own, "remote", "set", address)).toMatchObject({ code: 0, stderr: "" });
  expect((await run(WAYS.AWS_ENDPOINT_URL(other.url), "purge", "okapi", "--yes")).code).toBe(0);
  expect(other.requests).toBe(0);
});

test("a remote on AWS resolves to AWS whatever the environment says", async () => {
  const env = { AWS_ENDPOINT_URL: "http://127.0.0.1:1", AWS_REGION: "cn-north-1" };
  for (const [name, value] of Object.entries({ ...env, HOME: sandbox().dir })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { config } = createClient(parseAddress(new URL("s3://memory/cpr"), env), () => {});
  expect([config.endpoint, config.ignoreConfiguredEndpointUrls]).toEqual([undefined, true]);
  const { url } = config.endpointProvider({ Bucket: "memory", Region: await config.region() });
  expect(url.host).toBe("memory.s3.us-east-1.amazonaws.com");
});

test("the default server is trusted for a saved address only if the memory is there", async () => {
  const home = { stateDir: sandbox().dir };
  const route = { url: new URL("s3://memory/cpr"), source: "config.json" };
  const store = (keys, here = route.url) => ({ locate: async () => here, list: () => keys });
  await expect(requireSettled(home, route, store([]))).rejects.toThrow("holds no memory");
  await requireSettled(home, route, store(["user/format"]));
  expect(knownRemotes(home).settled).toEqual(["s3://memory/cpr"]);
  await requireSettled(home, route, store([], new URL("s3://memory/cpr?endpoint=http://127.0.0.1:1")));
});
