import { createHash, randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { behindProxy, opened, useBackend } from "../support/backends.ts";
import { loopbackCertificate } from "../support/certificate.ts";
import { listening, startHttpProxy } from "../support/http-proxy.ts";
import { failureOf, useFromProcess } from "../support/network-storage.ts";
import { Sandbox } from "../support/sandbox.ts";
import { freePorts } from "../support/servers/launch.ts";
import { type MinioBackend, startMinio } from "../support/servers/minio.ts";
import { unlessUnavailable } from "../support/servers/programs.ts";
import { sandbox } from "../support/setup.ts";

const plain = useBackend("s3");
const certificates = new Sandbox();
const certificate = loopbackCertificate(certificates);
let secure: MinioBackend;
beforeAll(async () => {
  secure = await unlessUnavailable("s3", () => startMinio(certificate));
});
afterAll(async () => {
  await secure?.stop();
  certificates.remove();
});

const WORKED = { code: 0, stdout: "heads/1-a\n", stderr: "" };
const hostOf = ({ endpoint }: MinioBackend) => new URL(endpoint).host;
const using = ({ url, env }, more) => ({ url, env: { ...env, ...more } });

async function proxyWith(options = {}) {
  const proxy = await startHttpProxy(options);
  onTestFinished(proxy.stop);
  return proxy;
}

test("two machines sync over TLS through HTTPS_PROXY, with its password", async () => {
  const proxy = await proxyWith({ login: "ana:p@ss" });
  const { url, env } = using(secure.remote(), { ...certificate.env, HTTPS_PROXY: `http://ana:p%40ss@${proxy.host}` });
  const box = sandbox();
  const [laptop, desktop] = ["laptop", "desktop"].map((name) =>
    box.machine("ana", name, { ...env, CPR_REMOTE: url }).project(),
  );
  await laptop.cpr("remember", "Prices are whole cents");
  for (const shop of [laptop, desktop]) expect(await shop.run(["sync"])).toMatchObject({ code: 0, stderr: "" });
  expect(desktop.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");
  expect(new Set(proxy.seen)).toEqual(new Set([`CONNECT ${hostOf(secure)}`]));
});

test("one tunnel serves one request after another", async () => {
  const proxy = await proxyWith();
  expect(await useFromProcess(using(secure.remote(), { ...certificate.env, HTTPS_PROXY: proxy.url }))).toEqual(WORKED);
  expect(proxy.seen).toEqual([`CONNECT ${hostOf(secure)}`]);
});

test("the server's certificate is still checked inside the tunnel", async () => {
  const proxy = await proxyWith();
  expect(await failureOf(using(secure.remote(), { HTTPS_PROXY: proxy.url }))).toMatch(
    /certificate is not trusted.*through the proxy/,
  );
});

test("a plain endpoint goes through HTTP_PROXY, and not through HTTPS_PROXY", async () => {
  const [proxy, other] = [await proxyWith(), await proxyWith()];
  const storage = await opened(using(plain().remote(), { HTTP_PROXY: proxy.host, HTTPS_PROXY: other.url }));
  const bytes = randomBytes(500_000);
  for (const key of ["a", "b"]) await storage.put(key, bytes);
  expect(bytes.equals(await storage.get("b"))).toBe(true);
  expect(proxy.seen).toEqual(["PUT", "PUT", "GET"].map((method) => `${method} ${hostOf(plain())}`));
  expect(other.seen).toEqual([]);
});

test("a host in NO_PROXY is reached directly", async () => {
  const proxy = await proxyWith();
  const env = { ...certificate.env, HTTPS_PROXY: proxy.url, NO_PROXY: "localhost, 127.0.0.1" };
  expect(await useFromProcess(using(secure.remote(), env))).toEqual(WORKED);
  expect(proxy.seen).toEqual([]);
});

test("a failure at the proxy names the proxy, and never its password", async () => {
  const [guarded, strict, [closed]] = [
    await proxyWith({ login: "ana:right" }),
    await proxyWith({ refuseWith: 403 }),
    await freePorts(1),
  ];
  const failure = (backend, host) => {
    const address = `http://ana:hunter2@${host}`;
    return failureOf(using(backend.remote(), { HTTP_PROXY: address, HTTPS_PROXY: address }));
  };
  for (const [backend, variable] of [
    [secure, "$HTTPS_PROXY"],
    [plain(), "$HTTP_PROXY"],
  ]) {
    const messages = [await failure(backend, guarded.host), await failure(backend, `127.0.0.1:${closed}`)];
    expect(messages[0]).toContain(`the proxy ${guarded.host} (${variable}) needs a user and a password`);
    expect(messages[1]).toContain(
      `the proxy 127.0.0.1:${closed} (${variable}) cannot be used: the connection was refused`,
    );
    expect(messages.join()).not.toContain("hunter2");
  }
  expect(await failure(secure, strict.host)).toContain("did not connect to 127.0.0.1 (HTTP 403)");
  expect(strict.seen).toHaveLength(1);
});

test("a proxy that never answers does not keep the process alive", async () => {
  const { proxy } = await behindProxy(plain().remote());
  proxy.silent = true;
  const remote = using(secure.remote(), { HTTPS_PROXY: `127.0.0.1:${proxy.port}` });
  expect(await useFromProcess(remote, "1500")).toEqual({
    code: 0,
    stdout: expect.stringMatching(/: the connection is closed.\n$/),
    stderr: "",
  });
});

test.each(["role", "sso"])("signing in to a profile (%s) goes through the proxy too", async (profile) => {
  const { url, env } = plain().remote();
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  const roleCredentials = { accessKeyId, secretAccessKey, sessionToken: "token", expiration: Date.now() + 3_600_000 };
  const sso = await listening(createServer((_, response) => response.end(JSON.stringify({ roleCredentials }))));
  onTestFinished(sso.stop);
  const start = `${sso.url}/start`;
  const home = sandbox().write({
    ".aws/config": [
      `[profile keys]\naws_access_key_id = ${accessKeyId}\naws_secret_access_key = ${secretAccessKey}`,
      "[profile role]\nsource_profile = keys\nrole_arn = arn:aws:iam::123456789012:role/memory",
      `[profile sso]\nsso_start_url = ${start}\nsso_region = us-east-1\nsso_account_id = 1\nsso_role_name = memory`,
    ].join("\n"),
    [`.aws/sso/cache/${createHash("sha1").update(start).digest("hex")}.json`]: {
      accessToken: "token",
      expiresAt: "2999-01-01T00:00:00Z",
    },
  });
  const proxy = await proxyWith();
  const services = { AWS_ENDPOINT_URL_STS: plain().endpoint, AWS_ENDPOINT_URL_SSO: sso.url };
  const { stdout } = await useFromProcess({
    url,
    env: { ...services, HOME: home.dir, AWS_PROFILE: profile, HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url },
  });
  const signIn = profile === "role" ? `POST ${hostOf(plain())}` : `GET ${sso.host}`;
  expect(proxy.seen.slice(0, 2)).toEqual([signIn, `PUT ${hostOf(plain())}`]);
  // MinIO issues a role's session itself, and knows nothing of the other.
  expect(stdout).toContain(profile === "role" ? "heads/1-a" : "it refused the credentials");
});
