import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { TestProject } from "../sandbox.ts";
import { shout } from "./install.ts";
import { type AnyReply, type AnyRequest, type Dialect, type Script, serveScript } from "./scripted-api.ts";

/** In an argument or a variable, stands for the scripted API's address: `http://127.0.0.1:PORT`. */
export const API_URL = "{scripted-api}";
/** As a variable's value, stands for the run's temporary folder. */
export const SCRATCH = "{scratch}";

/** The words that start a command with no network but loopback. Empty where the machine does not allow that. */
function isolation() {
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  const words = ["unshare", process.getuid?.() === 0 ? "-n" : "-rn", "sh", "-c", script, "sh"];
  if (spawnSync(words[0], [...words.slice(1), "true"]).status === 0) return words;
  shout("SKIPPED: the network namespace (it needs unshare and ip). The client runs, pointed at the scripted API.");
  return [];
}

const ISOLATION = isolation();

/** Whether a hook that the client did not wait for is still running on this machine. */
function hasHookRunning({ machine }: TestProject) {
  return (existsSync("/proc") ? readdirSync("/proc") : []).some((pid) => {
    try {
      const isHere = readlinkSync(`/proc/${pid}/cwd`).startsWith(machine.dir);
      return isHere && /[ \0]hook[ \0]claude-code|run\.sh/.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"));
    } catch {
      return false;
    }
  });
}

export interface RunOptions {
  /** From the project's folder. */
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Runs a program that is, or starts, a client: with the machine's own home and nothing of this process's. */
export async function runAgainst<Request extends AnyRequest, Reply extends AnyReply>(
  dialect: Dialect<Request, Reply>,
  project: TestProject,
  command: string[],
  options: Script<Request, Reply> & RunOptions,
) {
  // A socket's path may be only about a hundred bytes long.
  const scratch = mkdtempSync(join(tmpdir(), "cpr-client-"));
  const socketFile = join(scratch, "api");
  const usual = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, LANG: "C.UTF-8", SHELL: "/bin/bash" };
  const given = Object.entries({ ...project.machine.env, ...usual, TMPDIR: SCRATCH, ...options.env });
  const env = Object.fromEntries(given.map(([name, value]) => [name, value === SCRATCH ? scratch : value]));
  const api = await serveScript(dialect, socketFile, options, () => child.kill());
  const [program, ...args] = [...ISOLATION, process.execPath, join(import.meta.dirname, "relay.js"), socketFile];
  const child = spawn(program, [...args, ...command], { cwd: project.path(options.cwd ?? "."), env });
  const cleanUp = () => {
    child.kill();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
  };
  // The benchmarks run clients too.
  if ("VITEST" in process.env) onTestFinished(cleanUp);
  else process.once("exit", cleanUp).setMaxListeners(0);
  child.stdin.on("error", () => {}).end(options.input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  api.close();
  while (hasHookRunning(project)) await sleep(25);
  if (api.failures.length > 0) throw api.failures[0];
  return { code, stdout, stderr, killed: child.killed, requests: api.requests, unused: api.unused };
}
