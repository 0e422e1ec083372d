import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { knownRemotes } from "../../packages/core/src/features/sync/remote/known.ts";
import { requireSettled } from "../../packages/core/src/features/sync/remote/settle.ts";
import { parseAddress } from "../../packages/storage-s3/src/address.ts";
import { createClient } from "../../packages/storage-s3/src/client.ts";
import { locate } from "../../packages/storage-s3/src/locate.ts";
import { Transport } from "../../packages/storage-s3/src/transport.ts";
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

/** Where an address would lead under this `.aws/config`. It sends nothing. */
function located(query: string, config: string, env = {}) {
  vi.stubEnv("HOME", sandbox().write({ ".aws/config": config }).dir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const url = new URL(`s3://memory/cpr?${query}`);
  return locate(url, parseAddress(url, env), env).then(({ search }) => search.slice(1));
}

const [A, B] = ["http://127.0.0.1:1", "http://127.0.0.1:2"];
const DEV = `[profile dev]\nendpoint_url = ${A}\n`;

test.each([
  ["profile=dev", `${DEV}[default]\nendpoint_url = ${B}`, { AWS_PROFILE: "default" }, `&endpoint=${A}`],
  ["profile=dev", `${DEV}services = own\n[services own]\ns3 =\n  endpoint_url = ${B}`, {}, `&endpoint=${B}`],
  ["profile=dev", `${DEV}services = own\n[services own]\nsts =\n  endpoint_url = ${B}`, {}, `&endpoint=${A}`],
  ["profile=dev", DEV, { AWS_ENDPOINT_URL: B }, `&endpoint=${B}`],
  ["profile=dev&region=auto", `${DEV}region = garage`, {}, `&endpoint=${A}`],
  ["profile=dev", `${DEV}s3 =\n  addressing_style = virtual`, {}, `&endpoint=${A}&pathStyle=false`],
  ["profile=dev", `${DEV}region = eu-west-1\nignore_configured_endpoint_urls = true`, {}, ""],
  ["profile=aws", `[profile aws]\nregion = eu-west-1\n[default]\nendpoint_url = ${A}`, {}, ""],
  ["", `[default]\nregion = garage\nendpoint_url = ${A}`, {}, `endpoint=${A}&region=garage`],
])("?%s with the config %j and the variables %j gains %j", async (query, config, env, gained) => {
  expect(await located(query, config, env)).toBe(query + gained);
});

test("a profile that is missing or broken is not taken to mean AWS", async () => {
  await expect(located("profile=typo", DEV)).rejects.toThrow("the AWS profile typo does not exist");
  await expect(located("profile=dev", `${DEV}services = own`)).rejects.toThrow("[services own], which does not exist");
});

test("the profile in a URL gives the server and the keys, and the remote stays there", async () => {
  const [{ shop, run }, other, remote] = [runner(), await otherServer(), minio().remote()];
  const keys = `aws_access_key_id = ${remote.env.AWS_ACCESS_KEY_ID}\naws_secret_access_key = ${remote.env.AWS_SECRET_ACCESS_KEY}`;
  // Were the endpoint missed, the request for AWS would end at this proxy.
  const at = (url) => ({
    env: { HTTPS_PROXY: other.url },
    config: `[profile dev]\nregion = us-east-1\nendpoint_url = ${url}\n${keys}\n`,
  });
  const address = `${remote.url.split("?")[0]}?profile=dev`;
  expect(await run(at(minio().endpoint), "remote", "set", address)).toMatchObject({ code: 0, stderr: "" });
  await shop.cpr("remember", "Port 5432");
  expect({ code: (await run(at(other.url), "sync")).code, requests: other.requests }).toEqual({ code: 0, requests: 0 });
  expect(await keysOf(await opened(remote))).not.toEqual([]);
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
  const { config } = createClient(parseAddress(new URL("s3://memory/cpr"), env), {
    transport: new Transport({}),
    credentials: vi.fn(),
    moved() {},
  });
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
