import { expect, test } from "vitest";
import { behindProxy, opened, useBackend } from "../../../test/support/backends.ts";
import { failureOf, useFromProcess } from "../../../test/support/network-storage.ts";
import { eventually } from "../../../test/support/servers/launch.ts";
import { keysOf, openRemote } from "../../../test/support/servers.ts";
import { testStorage } from "../../core/src/ports/storage/conformance.ts";

const cluster = useBackend("redis-cluster");
const x = Buffer.from("x");

// The URL names a node that does not hold the store, and the one that does announces a proxy's port as its own.
testStorage(test, async () => {
  const { command, ports, remote } = cluster();
  const store = remote();
  const { proxy } = await behindProxy(store);
  await announce(proxy.port);
  return {
    open: () => openRemote(store),
    disconnect: () => proxy.stop(),
    reconnect: async () => void (await proxy.start()),
    dispose: () => announce(ports[2]),
  };

  async function announce(port: number) {
    await command(["CONFIG", "SET", "cluster-announce-port", port], 2);
    await command(["CLUSTER", "MEET", "127.0.0.1", ports[0], ports[3]], 2);
    await eventually(async () => expect(await command(["CLUSTER", "NODES"])).toContain(`:${port}@`));
  }
});

test("a cluster is found from any of its nodes, and the process ends cleanly", async () => {
  expect(await useFromProcess(cluster().remote())).toEqual({ code: 0, stdout: "heads/1-a\n", stderr: "" });
});

test("a store stays readable and writable while its slot moves to another node", async () => {
  const { command, ports, password, remote } = cluster();
  const storage = await opened({ ...remote(), url: remote().url.replace(/store-\d+/, "moving") });
  await storage.put("before", x);
  const slot = (await command(["CLUSTER", "KEYSLOT", "{moving}"])) as number;
  const [to, from] = (await Promise.all([1, 2].map((node) => command(["CLUSTER", "MYID"], node)))) as string[];
  const migrate = (key: string) =>
    command(["MIGRATE", "127.0.0.1", ports[1], "", 0, 5000, "AUTH", password, "KEYS", key], 2);
  await command(["CLUSTER", "SETSLOT", slot, "IMPORTING", from], 1);
  await command(["CLUSTER", "SETSLOT", slot, "MIGRATING", to], 2);
  const [first, ...others] = (await command(["KEYS", "{moving}:*"], 2)) as string[];
  await migrate(first);
  const during = Promise.all([storage.get("before"), storage.put("during", x)]);
  for (const key of others) await migrate(key);
  for (const node of [1, 2, 0]) await command(["CLUSTER", "SETSLOT", slot, "NODE", to], node);
  expect(await during).toEqual([x, undefined]);
  expect(await keysOf(storage)).toEqual(["before", "during"]);
  expect(await command(["KEYS", "{moving}:objects:*"], 1)).toHaveLength(2);
});

test("warnings are about the node that holds the store", async () => {
  await cluster().command(["CONFIG", "SET", "appendonly", "no"], 2);
  expect(await (await opened(cluster().remote())).warnings()).toEqual([expect.stringContaining("appendonly")]);
});

test("a database number is refused", async () => {
  const { url, env } = cluster().remote();
  expect(await failureOf({ url: url.replace("?", "/2?"), env })).toContain("a cluster has only database 0");
});
