import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testStorage } from "../../packages/core/src/ports/storage/conformance.ts";
import { MAX_OBJECT_BYTES } from "../../packages/core/src/ports/storage/storage.ts";
import { behindProxy, opened } from "./backends.ts";
import { REPO, runProcess } from "./sandbox.ts";
import { type Backend, keysOf, openRemote, type Remote } from "./servers.ts";
import { sandbox } from "./setup.ts";

const MB = 1024 * 1024;

/** Writes and lists one key from a new process with an empty home. Its stdout is the key or the error. */
export function useFromProcess({ url, env }: Remote, ...args: string[]) {
  return runProcess(
    process.execPath,
    ["--import", "tsx", join(REPO, "test/support/storage-process.ts"), url, ...args],
    {
      cwd: REPO,
      env: { PATH: process.env.PATH, ...env, HOME: env.HOME ?? sandbox().dir, AWS_EC2_METADATA_DISABLED: "true" },
    },
  );
}

/** The message with which listing a remote fails. */
export async function failureOf(remote: Remote) {
  const attempt = async () => keysOf(await opened(remote));
  return attempt().then(
    () => expect.fail("the listing succeeded"),
    (error: Error) => error.message,
  );
}

export function testConformance(backend: () => Backend) {
  testStorage(test, async () => {
    const remote = await behindProxy(backend().remote());
    return {
      open: () => openRemote(remote),
      disconnect: () => remote.proxy.stop(),
      reconnect: async () => void (await remote.proxy.start()),
    };
  });
}

/** What every adapter for a server must do on a bad network. */
export function testBadNetwork(backend: () => Backend) {
  const start = async () => {
    const remote = await behindProxy(backend().remote());
    return { remote, proxy: remote.proxy, storage: await opened(remote) };
  };

  test("a refused port is reported as a wrong address, with the remote's name", async () => {
    const { remote, proxy } = await start();
    await proxy.stop();
    expect(await failureOf(remote)).toMatch(
      new RegExp(`^Remote .*127.0.0.1:${proxy.port}.*refused. Check the address`),
    );
  });

  test("a remote that is silent, from the start or later, fails every call and is usable when it answers again", async () => {
    const { remote, proxy, storage } = await start();
    await storage.put("a", Buffer.from("x"));
    proxy.silent = true;
    const calls = [storage, await opened(remote)].flatMap((adapter) => [
      adapter.get("a"),
      adapter.put("b", Buffer.alloc(MB)),
      keysOf(adapter),
    ]);
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(/^Remote .*127.0.0.1.*no answer for 6 s/)));
    proxy.silent = false;
    expect(await keysOf(storage)).toEqual(["a"]);
  });

  test("a slow upload and a slow download outlast the time-out while they move", async () => {
    const [up, down] = [await start(), await start()];
    // Loopback buffers swallow megabytes at once, so this must be large to be slow.
    const bytes = randomBytes(24 * MB);
    await down.storage.put("large", bytes);
    up.proxy.bytesPerSecond = down.proxy.bytesPerSecond = 3 * MB;
    const [, received] = await Promise.all([up.storage.put("large", bytes), down.storage.get("large")]);
    up.proxy.bytesPerSecond = Number.POSITIVE_INFINITY;
    expect(bytes.equals(received)).toBe(true);
    expect(bytes.equals(await up.storage.get("large"))).toBe(true);
  });

  test("uploads that fit in the system's buffers, and so show no progress, outlast the time-out too", async () => {
    const { proxy, storage } = await start();
    await storage.get("connect");
    proxy.bytesPerSecond = 40_000;
    await storage.put("a", randomBytes(400_000));
    expect(await keysOf(storage)).toEqual(["a"]);
  });

  test("a broken upload, a lost reply and a broken download are tried again", async () => {
    const { proxy, storage } = await start();
    const bytes = randomBytes(MB);
    proxy.cutAfter(MB / 2, "up");
    await storage.put("a", bytes);
    proxy.cutAfter(0, "down");
    await storage.put("b", Buffer.from("x"));
    proxy.cutAfter(MB / 2, "down");
    expect(bytes.equals(await storage.get("a"))).toBe(true);
    expect(await keysOf(storage)).toEqual(["a", "b"]);
    expect(proxy.connections).toBeGreaterThanOrEqual(4);
  });

  test("closing lets a process that waits for a silent remote end, with nothing on stderr", async () => {
    const { remote, proxy } = await start();
    proxy.silent = true;
    expect(await useFromProcess(remote, "500")).toEqual({
      code: 0,
      stdout: expect.stringMatching(/^Remote .*: the connection is closed.\n$/),
      stderr: "",
    });
  });

  test("a small put, a get, a listing and a delete are one request each", async () => {
    const { proxy, storage } = await start();
    await storage.get("connect");
    proxy.resetCounts();
    await storage.put("heads/1-a", Buffer.from("*1\r\nGET / HTTP/1.1\r\n"));
    await storage.get("heads/1-a");
    await keysOf(storage, "heads/");
    await storage.delete("heads/1-a");
    expect(proxy.requests).toBe(4);
  });

  test("an object over the size limit is not sent", async () => {
    const { proxy, storage } = await start();
    await expect(storage.put("huge", new Uint8Array(MAX_OBJECT_BYTES + 1))).rejects.toThrow("limit of 256 MB");
    expect(proxy.bytesUp).toBe(0);
  });
}
