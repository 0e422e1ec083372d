import { rmSync } from "node:fs";
import { CPR, runProcess, type TestProject } from "../../test/support/sandbox.ts";
import { benchAgent, type Turn } from "../support/agent.ts";
import type { Suite } from "../support/suite.ts";
import { median, milliseconds } from "../support/timing.ts";

const MB = 2 ** 20;

const PRINT_PEAK = 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");

function turnOf(turn: number): Turn {
  const file = `src/module-${turn % 400}.ts`;
  const source = lines(
    160,
    (index) => `  const total${index} = items.reduce((sum, item) => sum + item.price * ${turn}, 0);`,
  );
  const results = lines(40, (index) => `ok ${index} - totals are rounded for case ${index}`);
  const ending = lines(
    12,
    (index) => `${index}. The total was rounded for each item, so errors added up. It is now rounded once.`,
  );
  return {
    prompt: `Request ${turn}: the total in ${file} is a cent off. Find out why, fix it, and keep the API as it is.`,
    file,
    source,
    search: { command: `grep -rn total${turn} src | head`, output: source.slice(0, 800) },
    failure: { command: "npm test", output: `${results}\nnot ok 41 - case ${turn} rounds down\n# fail 1` },
    success: { command: "npm test 2>&1 | tail -50", output: `${results}\n# fail 0` },
    commit: { hash: turn.toString(16).padStart(7, "a"), subject: `Round totals in module ${turn}` },
    replies: ["I will read the module and run its tests first.", ending],
  };
}

async function capture({ project, args }: { project: TestProject; args: string[] }): Promise<number> {
  const preload = project.machine.write({ "peak.cjs": PRINT_PEAK }).path("peak.cjs");
  const options = { cwd: project.dir, env: project.machine.env };
  // Linux counts the memory of the process that started it toward a program's peak, so a small one starts it.
  const command = ["-c", '"$@" || exit', "sh", process.execPath, "-r", preload, CPR, "capture", ...args];
  const { code, stdout, stderr } = await runProcess("sh", command, options);
  if (code !== 0 || !stdout.startsWith("Captured 1")) throw new Error(stdout + stderr);
  return Number(stderr) / 1024;
}

const suite: Suite = {
  scales: true,
  async run({ box, scale, agent, report }) {
    const megabytes = 200 * scale;
    const client = await benchAgent(agent);
    const sessions = [20 * MB, megabytes * MB].map((size, index) => {
      const project = box.machine("ana", `session-${index}`).project();
      const session = client.session(project);
      let turn = 0;
      const addTurn = (): number => session.add(turnOf(++turn));
      while (addTurn() < size);
      return { ...session, project, addTurn, times: [] as number[] };
    });
    const [short, long] = sessions as [(typeof sessions)[0], (typeof sessions)[0]];

    const bare: number[] = [];
    const whole: number[] = [];
    const peaks: number[] = [];
    for (let round = 0; round < 3; round++) {
      for (const folder of ["private", ".state/capture"])
        rmSync(long.project.path(".cpr", folder), { recursive: true, force: true });
      bare.push(await milliseconds(() => runProcess(process.execPath, long.bare, { env: {} })));
      whole.push(await milliseconds(async () => peaks.push(await capture(long))));
    }
    report({ name: `Bare read and JSON.parse of a ${megabytes} MB transcript`, value: median(bare), unit: "ms" });
    report({ name: "Capturing it", value: median(whole) / median(bare), unit: "× bare", atMost: 4 });
    report({ name: "Peak memory", value: Math.max(...peaks), unit: "MB", atMost: 300 });

    await capture(short);
    for (let round = 0; round < 11; round++) {
      for (const session of sessions) {
        session.addTurn();
        session.times.push(await milliseconds(() => capture(session)));
      }
    }
    report({ name: "One more turn after 20 MB", value: median(short.times), unit: "ms" });
    const ratio = median(long.times) / median(short.times);
    report({ name: `One more turn after ${megabytes} MB`, value: ratio, unit: "× after 20 MB", atMost: 1.25 });
  },
};

export default suite;
