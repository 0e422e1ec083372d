// Answers that MinIO cannot be made to give.
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { opened } from "../../../test/support/backends.ts";
import { keysOf } from "../../../test/support/servers.ts";
import { MAX_OBJECT_BYTES } from "../../core/src/ports/storage/storage.ts";
import { parseAddress } from "../src/address.ts";

const env = { AWS_ACCESS_KEY_ID: "test-id", AWS_SECRET_ACCESS_KEY: "test-secret", AWS_EC2_METADATA_DISABLED: "true" };
const x = Buffer.from("x");
const error = (code: string, message = "") => `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;

async function serve(listener: RequestListener) {
  const requests: IncomingMessage[] = [];
  const server = createServer(listener).on("request", (request) => requests.push(request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `s3://memory/cpr?region=auto&endpoint=http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, storage: await opened({ url, env }) };
}

test("an upload uses path style and Content-MD5, and none of the checksum headers that some servers reject", async () => {
  const { storage, requests } = await serve((request, response) =>
    request.resume().on("end", () => response.setHeader("etag", '"1"').end()),
  );
  await storage.put("a", Buffer.alloc(3_000_000));
  const [{ url, headers }] = requests;
  expect(url).toMatch(/^\/memory\/cpr\/a\b/);
  expect(headers).toMatchObject({ "content-length": "3000000", "content-md5": expect.any(String) });
  expect(headers["x-amz-content-sha256"]).toMatch(/^[0-9a-f]{64}$/);
  expect(Object.keys(headers).join()).not.toMatch(/checksum|trailer|encoding|expect/);
});

test("a web server's 404 is not an absent key", async () => {
  const { storage } = await serve((_, response) => response.writeHead(404).end("<html><p>Not found</p></html>"));
  await expect(storage.get("a")).rejects.toThrow("is not S3");
  await expect(storage.delete("a")).rejects.toThrow("is not S3");
});

test.each(["<html><p>Sign in</p></html>", "Sign in", ""])(
  "the page %j is no listing and no stored object",
  async (page) => {
    const { storage } = await serve((_, response) => response.end(page));
    await expect(keysOf(storage)).rejects.toThrow("is not S3");
    await expect(storage.put("a", x)).rejects.toThrow("is not S3");
  },
);

test.each(["", "<NextContinuationToken>same</NextContinuationToken>"])(
  "a listing that cannot go on fails (%s)",
  async (token) => {
    const page = `<ListBucketResult><IsTruncated>true</IsTruncated>${token}</ListBucketResult>`;
    const { storage } = await serve((_, response) => response.end(page));
    await expect(keysOf(storage)).rejects.toThrow("cut a listing short");
  },
);

test("throttling is waited out, and a server that keeps failing is given up", async () => {
  const statuses = [429, 503, 200];
  const { storage, requests } = await serve((_, response) => {
    const status = statuses.shift() ?? 500;
    response.writeHead(status, { etag: '"1"' }).end(status === 200 ? "" : error("InternalError", "Bad test-secret"));
  });
  await storage.put("a", x);
  await expect(storage.get("a")).rejects.toThrow("Bad *** (InternalError)");
  expect(requests).toHaveLength(3 + 6);
});

test("denied access names the permissions, and is not tried again", async () => {
  const { storage, requests } = await serve((_, response) => response.writeHead(403).end(error("AccessDenied")));
  await expect(storage.get("a")).rejects.toThrow("s3:ListBucket");
  expect(requests).toHaveLength(1);
});

test("an object over the size limit is refused before it is read", async () => {
  const { storage } = await serve((_, response) =>
    response.writeHead(200, { "content-length": MAX_OBJECT_BYTES + 1 }).write("x"),
  );
  await expect(storage.get("a")).rejects.toThrow("larger than the limit of 256 MB");
});

test("AWS is addressed by host name and other endpoints by path, unless the URL says otherwise", () => {
  const pathStyle = (query: string) => parseAddress(new URL(`s3://memory?${query}`), {}).pathStyle;
  const endpoint = "endpoint=http://127.0.0.1:1";
  expect(["", endpoint, `${endpoint}&pathStyle=false`].map(pathStyle)).toEqual([false, true, false]);
});

test.each([
  "s3://id:hunter2@memory",
  "s3://id:12/hunter2@memory",
  "s3:///prefix",
  "s3://memory?secret=hunter2",
  "s3://memory?endpoint=127.0.0.1:1",
  "s3://memory?endpoint=http://id:hunter2@127.0.0.1:1",
  "s3://memory?pathStyle=yes",
  "s3://memory/a%2F..%2Fb",
])("%s is refused with the right form and without the secret", (url) => {
  expect(() => parseAddress(new URL(url), {})).toThrow(/^(?!.*hunter2).*The form is s3:/);
});
