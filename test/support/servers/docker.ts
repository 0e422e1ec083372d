import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import type { Launch, Running } from "./launch.ts";
import { PROGRAMS } from "./programs.ts";

let answers: boolean | undefined;

/** Only an engine on this machine counts, since the tests talk to loopback. CPR_TEST_DOCKER=false leaves it alone. */
export function dockerAnswers() {
  // biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests
  if (process.env.CPR_TEST_DOCKER === "false") return false;
  if (answers === undefined) {
    const docker = (...args: string[]) => spawnSync("docker", args, { encoding: "utf8", timeout: 10_000 });
    const host = docker("context", "inspect", "--format", "{{.Endpoints.docker.Host}}").stdout?.trim() ?? "";
    const local = host.startsWith("npipe://") || (host.startsWith("unix://") && existsSync(host.slice(7)));
    // An engine for Windows containers cannot run these images.
    answers = local && docker("info", "--format", "{{.OSType}}").stdout?.trim() === "linux";
  }
  return answers;
}

/**
 * All the processes share one container, and each port keeps its number outside it. So the addresses that cluster
 * nodes announce hold both for each other and for the tests.
 */
export async function runInDocker(
  { program, commands, env = {}, files = {} }: Launch,
  ports: number[],
): Promise<Running> {
  const { GenericContainer } = await import("testcontainers");
  class LoopbackContainer extends GenericContainer {
    protected override async beforeContainerCreated() {
      const bindings = ports.map((port) => [`${port}/tcp`, [{ HostIp: "127.0.0.1", HostPort: String(port) }]]);
      this.hostConfig.PortBindings = Object.fromEntries(bindings);
    }
  }
  const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  const lines = commands(ports, "0.0.0.0").map((args) => `${[program, ...args].map(quote).join(" ")} &`);
  const container = await new LoopbackContainer(PROGRAMS[program].image)
    .withExposedPorts(...ports.map((port) => ({ container: port, host: port })))
    .withEnvironment(env)
    .withWorkingDir("/data")
    .withCopyContentToContainer(Object.entries(files).map(([name, content]) => ({ content, target: `/data/${name}` })))
    .withEntrypoint(["sh", "-c"])
    .withCommand([`${lines.join(" ")} wait`])
    .start();
  return { failure: () => undefined, stop: async () => void (await container.stop()) };
}
