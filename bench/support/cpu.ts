// CPU time is user plus system time, in milliseconds. Unlike wall time, it changes little with the machine's load.
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CPR,
  type Folder,
  type Result,
  type RunOptions,
  runProcess,
  type TestProject,
} from "../../test/support/sandbox.ts";
import { median } from "./timing.ts";

export interface Timed extends Result {
  cpu: number;
}

const sum = (values: number[]): number => values.reduce((total, each) => total + each, 0);

/** Runs a program. `cpu` includes the children that it waited for. */
export async function timed(program: string, args: string[], options: RunOptions): Promise<Timed> {
  // Node cannot ask for a child's usage. The second line of bash's `times` has it.
  const script = '"$@"; code=$?; { echo; times; } >&2; exit $code';
  const result = await runProcess("bash", ["--norc", "-c", script, "bash", program, ...args], options);
  const [, stderr, children] = /^(.*)\n.+?\n([^\n]+)\n$/s.exec(result.stderr) ?? [];
  const times = [...children.matchAll(/(\d+)m(\d+)[.,](\d{3})s/g)];
  const cpu = sum(times.map(([, minutes, seconds, ms]) => Number(minutes) * 60_000 + Number(seconds + ms)));
  return { ...result, stderr, cpu };
}

/** Like `project.run`. */
export function timedCpr(project: TestProject, args: string[], { input, env, cwd = "." }: RunOptions = {}) {
  const options = { input, env: { ...project.machine.env, ...env }, cwd: project.path(cwd) };
  return timed(process.execPath, [CPR, ...args], options);
}

/** What the living threads of a running process have used so far. Linux only. */
export function cpuSoFar(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  return sum(threads.map((id) => Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"), 10))) / 1e6;
}

/** Counts what nobody waits for: each cpr process that is started with `env`, hooks aside, notes its own usage. */
export class BackgroundCpu {
  readonly env: Record<string, string>;

  constructor(private readonly folder: Folder) {
    const script = `
      const note = (line) => require("node:fs").appendFileSync(__dirname + "/background-cpu.log", line + "\\n");
      if (process.argv[2] !== "hook") {
        note("started");
        process.on("exit", () => note((process.cpuUsage().user + process.cpuUsage().system) / 1000));
      }`;
    folder.write({ "background-cpu.cjs": script, "background-cpu.log": "" });
    this.env = { NODE_OPTIONS: `--require ${JSON.stringify(folder.path("background-cpu.cjs"))}` };
  }

  /** Waits for them to end, and gives what they used since the last call. */
  async take(project: TestProject): Promise<number> {
    await project.idle();
    for (let waited = 0; waited < 90_000; waited += 20) {
      const lines = this.folder.read("background-cpu.log").split("\n").filter(Boolean);
      const used = lines.filter((line) => line !== "started").map(Number);
      if (used.length * 2 === lines.length) {
        this.folder.write({ "background-cpu.log": "" });
        return sum(used);
      }
      await sleep(20);
    }
    throw new Error("A background process did not end");
  }
}

/** The median CPU time of `work` over that of `node -e 0`. They take turns, after `between`, which is not counted. */
export async function cpuOverNode(
  work: () => Promise<number | Timed>,
  { rounds = 11, between }: { rounds?: number; between?: () => unknown } = {},
): Promise<number> {
  const bare: number[] = [];
  const measured: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await between?.();
    bare.push((await timed(process.execPath, ["-e", "0"], { env: { PATH: process.env.PATH } })).cpu);
    const used = await work();
    measured.push(typeof used === "number" ? used : used.cpu);
  }
  return median(measured) / median(bare);
}
