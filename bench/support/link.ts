import { join } from "node:path";
import { build } from "esbuild";
import { proxied, type TcpProxy } from "../../test/support/proxy.ts";
import type { Sandbox, TestProject } from "../../test/support/sandbox.ts";
import type { Remote } from "../../test/support/servers.ts";
import { timedCpr } from "./cpu.ts";
import { milliseconds } from "./timing.ts";

/** The way from the built command to a remote, where traffic is counted and delayed. */
export class Link {
  private constructor(
    private readonly box: Sandbox,
    private readonly env: Record<string, string>,
    private readonly plugins: string[],
    readonly proxy?: TcpProxy,
  ) {}

  static async to(remote: Remote, box: Sandbox) {
    if (!remote.url.startsWith("file:")) {
      const { url, env, proxy } = await proxied(remote);
      return new Link(box, { ...env, CPR_REMOTE: url }, [], proxy);
    }
    const outfile = box.path("watched-folder.mjs");
    const js = 'const require = (await import("node:module")).createRequire(import.meta.url);';
    const entryPoints = [join(import.meta.dirname, "watched-folder.ts")];
    await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", banner: { js } });
    const env = { CPR_REMOTE: remote.url.replace("file:", "watched:"), WATCHED_LOG: box.path("requests") };
    return new Link(box, env, [outfile]);
  }

  project(machine: string, files: Record<string, unknown> = {}) {
    return this.box.machine("ana", machine, this.env).project(files, { plugins: this.plugins });
  }

  /** Runs `cpr sync`, which must end with this exit code. */
  async sync(project: TestProject, { delayMs = 0, exit = 0, args = [] as string[] } = {}) {
    const { box, proxy } = this;
    box.write({ requests: "" });
    proxy?.resetCounts();
    if (proxy) proxy.delayMs = delayMs;
    let cpuMs = 0;
    const ms = await milliseconds(async () => {
      const { code, stderr, cpu } = await timedCpr(project, ["sync", ...args], {
        env: { WATCHED_DELAY: String(delayMs) },
      });
      cpuMs = cpu;
      if (code !== exit) throw new Error(`cpr sync exited with ${code}: ${stderr}`);
    });
    const logged = box.read("requests").match(/\d+/g)?.map(Number) ?? [];
    return {
      seconds: ms / 1000,
      cpu: cpuMs,
      // Like the TCP and TLS handshakes, Redis's AUTH is part of connecting.
      requests: proxy ? proxy.requests - proxy.signIns : logged.length,
      bytes: proxy ? proxy.bytesUp + proxy.bytesDown : logged.reduce((sum, each) => sum + each, 0),
    };
  }
}
