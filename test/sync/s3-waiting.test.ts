// These tests mostly wait, so they run side by side.
import { spawnSync } from "node:child_process";
import { createServer } from "node:http";
import { describe, expect, test, vi } from "vitest";
import { useBackend } from "../support/backends.ts";
import { listening, relay } from "../support/http-proxy.ts";
import { useFromProcess } from "../support/network-storage.ts";
import { proxied } from "../support/proxy.ts";
import { Sandbox } from "../support/sandbox.ts";
import { keysOf, openRemote, type Remote } from "../support/servers.ts";

vi.setConfig({ maxConcurrency: 10 });
const minio = useBackend("s3");
const BACKGROUND = { env: { CPR_SYNC_AUTO: "true" } };

function newBox({ onTestFinished }) {
  const box = new Sandbox();
  onTestFinished(() => box.remove());
  return box;
}

async function headsOn(remote: Remote) {
  const storage = await openRemote(remote);
  return (await keysOf(storage).finally(() => storage.close())).filter((key) => key.includes("/heads/"));
}

/** A project with a remote of its user's and one of a team's, whose credentials come from this shell script. */
function withProgram(context, script: (print: string) => string, extra = {}) {
  const [own, team] = [minio().remote(), minio().remote()];
  const { AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey } = own.env;
  const machine = newBox(context).machine("ana", "laptop", { CPR_REMOTE: own.url });
  const print = `echo '${JSON.stringify({ Version: 1, AccessKeyId, SecretAccessKey, ...extra })}'`;
  machine.home.write({
    ".aws/config": `[default]\ncredential_process = sh ${machine.home.path("vault.sh")} hunter2\n`,
    "vault.sh": `echo $$ >> ${machine.home.path("runs")}\n${script(print)}\n`,
    runs: "",
  });
  const runs = () => machine.home.read("runs").match(/\d+/g) ?? [];
  return { shop: machine.project({}, { remote: team.url }), team, runs };
}

describe.concurrent("credentials", () => {
  test("a program that takes 8 s is waited for, and runs once for all spaces and both remotes", async (context) => {
    // The SDK would ask again and again for credentials that have under five minutes left.
    const Expiration = new Date(Date.now() + 240_000).toISOString();
    const { shop, team, runs } = withProgram(context, (print) => `sleep 8; ${print}`, { Expiration });
    await shop.cpr("remember", "Prices are whole cents");
    expect(await shop.run(["sync"])).toMatchObject({ code: 0, stderr: "" });
    expect([runs().length, (await headsOn(team)).length]).toEqual([1, 1]);
  });

  test("the background sync waits for it too", async (context) => {
    const { shop, team, runs } = withProgram(context, (print) => `sleep 8; ${print}`);
    await shop.run(["remember", "Prices are whole cents"], BACKGROUND);
    await shop.idle();
    expect([runs().length, (await headsOn(team)).length]).toEqual([1, 1]);
  });

  test("all the steps of `remote set` share one run", async (context) => {
    const { shop, runs } = withProgram(context, (print) => print);
    await shop.cpr("remote", "set", minio().remote().url, "--team", "--yes");
    expect(runs()).toHaveLength(1);
  });

  test.for([
    ["echo hunter2 >&2; exit 3", "ended with exit code 3"],
    ["echo hunter2", "printed none that are valid"],
  ])("a program that fails (%s) is named, runs once, and is not quoted", async ([script, how], context) => {
    const { shop, runs } = withProgram(context, () => script);
    const { code, stderr } = await shop.run(["sync"]);
    expect([code, runs().length]).toEqual([1, 1]);
    expect(stderr).toContain(`the credential_process of the profile default ${how}`);
    expect(stderr).not.toMatch(/hunter2|network/);
  });

  test("a program that hangs is named, and stopped with all that it started", async (context) => {
    const { shop, team, runs } = withProgram(context, () => "sleep 600 & echo $! >> ~/runs; wait");
    const env = { ...shop.machine.env, CPR_UNATTENDED: "1" };
    const { stdout } = await useFromProcess({ url: team.url, env });
    expect(stdout).toMatch(/: the credential_process of the profile default did not finish in 6 s[^\n]*\n$/);
    // One that has ended is gone, or is a zombie until it is collected.
    const { stdout: states } = spawnSync("ps", ["-o", "stat=", "-p", runs().join()], { encoding: "utf8" });
    expect([runs().length, states.replace(/Z.*|\s/g, "")]).toEqual([2, ""]);
  });
});

describe.concurrent("a server that stalls", () => {
  /** MinIO, behind a server that holds each request for as long as `delayOf` says. */
  async function stalling(context, delayOf: (method: string, url: string) => number) {
    const remote = minio().remote();
    const front = await listening(
      createServer((request, response) => {
        const timer = setTimeout(
          relay,
          delayOf(request.method, request.url),
          request,
          response,
          new URL(minio().endpoint).port,
        );
        response.on("close", () => clearTimeout(timer));
      }),
    );
    context.onTestFinished(front.stop);
    const env = { ...remote.env, CPR_REMOTE: remote.url.replace(minio().endpoint, front.url) };
    return { remote, shop: newBox(context).machine("ana", "laptop", env).project() };
  }

  test.for(["GET", "PUT"])("a %s that is never answered is sent again", async (stalled, context) => {
    const urls: string[] = [];
    const { shop, remote } = await stalling(context, (method, url) =>
      method === stalled && urls.push(url) === 1 ? 600_000 : 0,
    );
    await shop.cpr("remember", "Prices are whole cents");
    expect(await shop.run(["sync"])).toMatchObject({ code: 0, stderr: "" });
    expect(urls.lastIndexOf(urls[0])).toBeGreaterThan(0);
    expect(await headsOn(remote)).not.toEqual([]);
  });

  test("13 s in which no write is answered are waited out", async (context) => {
    let ready: number;
    const { shop, remote } = await stalling(context, (method) => {
      if (method !== "PUT") return 0;
      ready ??= Date.now() + 13_000;
      return Math.max(ready - Date.now(), 0);
    });
    await shop.cpr("remember", "Prices are whole cents");
    expect(await shop.run(["sync"])).toMatchObject({ code: 0, stderr: "" });
    expect(await headsOn(remote)).not.toEqual([]);
  });

  test("a hook's pull gives a silent one up sooner than a typed command does", async (context) => {
    const { url, env, proxy } = await proxied(minio().remote());
    context.onTestFinished(() => proxy.stop());
    proxy.silent = true;
    const box = newBox(context);
    const [typed, hooked] = ["typed", "hooked"].map((name) =>
      box.machine("ana", name, { ...env, CPR_REMOTE: url }).project(),
    );
    const [{ stderr }] = await Promise.all([
      typed.run(["sync"]),
      hooked.hook("SessionStart", { source: "startup" }, BACKGROUND),
    ]);
    expect(stderr).toContain("no answer for 7 s");
    await hooked.idle();
    expect(await hooked.cpr("status")).toContain("no answer for 6 s");
  });
});
