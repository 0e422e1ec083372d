import { appendFileSync, readFileSync } from "node:fs";
import { bash, CLIENT, claude } from "../../test/support/client/client.ts";
import { runProcess, type Sandbox, type TestProject } from "../../test/support/sandbox.ts";
import { servedSession } from "../../test/support/served.ts";
import { cpuSoFar, timed } from "../support/cpu.ts";
import { projectWithSessions } from "../support/stored.ts";
import type { Context, Suite } from "../support/suite.ts";
import { median, milliseconds } from "../support/timing.ts";

type Server = Awaited<ReturnType<typeof servedSession>>;

interface Case {
  name: string;
  event: string;
  atMost?: number;
  /** The fields of the nth such event. The first has to bring a reminder that `says` this. */
  fields(n: number): object;
  says: string;
}

const cycle = <T>(values: T[], n: number): T => values[n % values.length];
const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
const letter = (n: number) => cycle([..."tabcdefghijklmnop"], n);

const CASES: Case[] = [
  {
    name: "before a shell command",
    event: "PreToolUse",
    atMost: 0.2,
    fields: (n) =>
      shell(
        cycle(
          ["make reset", "npm test", `git diff src/${letter(n)}.ts`, `cd api && npm run build -- --out dist/${n}`],
          n,
        ),
      ),
    says: "make reset",
  },
  {
    name: "before an edit",
    event: "PreToolUse",
    atMost: 0.2,
    fields: (n) => ({ tool_name: "Edit", tool_input: { file_path: `src/${letter(n)}.ts` } }),
    says: "src/t.ts",
  },
  {
    name: "a prompt",
    event: "UserPromptSubmit",
    atMost: 0.5,
    fields: (n) => ({
      prompt: cycle(["How does billing work?", `Mend the report of week ${n}, which is empty on Mondays`, "Go on"], n),
    }),
    says: "billing.md",
  },
  {
    name: "after a failed command",
    event: "PostToolUseFailure",
    fields: (n) => ({ ...shell("npm test"), error: `TypeError: load${letter(n)} is not a function` }),
    says: "src/t.ts",
  },
  { name: "a sub-agent's start", event: "SubagentStart", fields: (n) => ({ agent_id: `a${n}` }), says: "settings" },
];

const ROUNDS = 15;
/** A round is a session of this many events. Their mean is taken, so that compiling and collecting garbage count. */
const EVENTS = 20;
const TOOL_CALLS = 40;

async function stored(box: Sandbox, sessions: number): Promise<TestProject> {
  const shop = projectWithSessions(box.machine("ana", `with-${sessions}`), sessions, { lessons: true });
  await shop.cpr("init", "--yes");
  await shop.cpr("decide", "Never run `make reset` by hand");
  await shop.hook("SessionEnd");
  // Building a large store's caches takes longer than one wait.
  while (shop.exists(".cpr/.state/worker.pid")) await shop.idle().catch(() => {});
  return shop;
}

/** The command that stands by for a prompt runs too, and only ends. */
async function standbyCpu(shop: TestProject, { env }: Server): Promise<number> {
  const { command } = JSON.parse(shop.read(".claude/settings.local.json")).hooks.UserPromptSubmit[0].hooks[0];
  const options = { env: { ...shop.machine.env, ...env }, cwd: shop.dir, input: "{}" };
  // `times` counts whole milliseconds.
  const loop = `for n in $(seq ${EVENTS}); do /bin/sh -c "$0"; done`;
  return (await timed("/bin/sh", ["-c", loop, command], options)).cpu / EVENTS;
}

async function sessionCpu(shop: TestProject, server: Server, each: Case, session_id: string): Promise<number> {
  const before = cpuSoFar(server.pid);
  for (let n = 0; n < EVENTS; n++) {
    const said = await server.hook(each.event, { ...each.fields(n), session_id });
    if (n === 0 && !said.includes(each.says)) throw new Error(`"${each.name}" did not say "${each.says}": ${said}`);
  }
  const used = (cpuSoFar(server.pid) - before) / EVENTS;
  return used + (each.event === "UserPromptSubmit" ? await standbyCpu(shop, server) : 0);
}

/** Each kind of event gets servers that have just started. They take turns with `node -e 0`. */
async function cpu(shops: TestProject[], each: Case): Promise<number[]> {
  const servers = await Promise.all(shops.map((shop) => servedSession(shop)));
  const bare: number[] = [];
  const used = shops.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    bare.push((await timed(process.execPath, ["-e", "0"], { env: { PATH: process.env.PATH } })).cpu);
    for (const [at, shop] of shops.entries())
      used[at].push(await sessionCpu(shop, servers[at], each, `${each.name} ${round}`.replace(/\W/g, "-")));
  }
  await Promise.all(servers.map((server) => server.close()));
  return used.map((rounds) => median(rounds) / median(bare));
}

/** The most that the process ever held, with its tools in use and hand edits that make it rebuild its tables. */
async function megabytes(shop: TestProject): Promise<number> {
  const server = await servedSession(shop);
  for (let n = 0; n < 5000; n++) {
    if (n % 250 === 0) {
      appendFileSync(shop.path(".cpr/DECISIONS.log"), `\n[2026-01-02 10:00] Keep queue ${n} short\n`);
      const { isError, text } = await server.call("search", { query: "billing settings" });
      if (isError) throw new Error(text);
    }
    const { event, fields } = cycle(CASES, n);
    await server.hook(event, fields(Math.floor(n / CASES.length)));
  }
  const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]);
  await server.close();
  await shop.idle();
  return (peak * 1024) / 1e6;
}

/** Milliseconds from each request of one session to the next. */
async function gaps(shop: TestProject, says?: string): Promise<number[]> {
  const times: number[] = [];
  const reply = (n: number) => () =>
    times.push(performance.now()) && bash(n === 0 ? "true || make reset" : `true ${n}`);
  const replies = Array.from({ length: TOOL_CALLS + 1 }, (_, n) => reply(n));
  const { turns } = await claude(shop, "Run the checks.", { allow: "Bash", replies });
  if (says && !turns[1].latest.includes(says)) throw new Error(`The client's session was not told "${says}"`);
  await shop.idle();
  return times.slice(1).map((time, n) => time - times[n]);
}

async function underClient({ box, report }: Context, shop: TestProject): Promise<void> {
  const plain = box.machine("ana", "without").repository();
  const [bare, without, withCpr]: number[][] = [[], [], []];
  for (let round = 0; round < 5; round++) {
    without.push(...(await gaps(plain)));
    withCpr.push(...(await gaps(shop, "Never run")));
    for (let n = 0; n < 5; n++)
      bare.push(await milliseconds(() => runProcess(process.execPath, ["-e", "0"], { env: {} })));
  }
  const value = (median(withCpr) - median(without)) / median(bare);
  report({
    name: `time that cpr adds between requests, over ${TOOL_CALLS} tool calls`,
    value,
    unit: "× node",
    atMost: 0.3,
  });
}

const suite: Suite = {
  scales: true,
  async run(context) {
    const { box, scale, agent, report, skip } = context;
    if (agent !== "claude-code") return skip("only Claude Code's hooks call the MCP server");
    if (process.platform !== "linux") return skip("a running process's CPU time is read from /proc");
    const sessions = (10_000 * scale).toLocaleString("en");
    const shops = [await stored(box, 1000), await stored(box, 10_000 * scale)];
    for (const each of CASES) {
      const [few, many] = await cpu(shops, each);
      report({ name: `${each.name}, 1,000 sessions`, value: few, unit: "× node", atMost: each.atMost });
      report({ name: `  with ${sessions} sessions`, value: many / few, unit: "× that", atMost: 1.25 });
    }
    const name = `the server's peak memory over 5,000 events, ${sessions} sessions`;
    report({ name, value: await megabytes(shops[1]), unit: "MB", atMost: 120 });
    if (scale > 1) return;
    if (CLIENT) await underClient(context, shops[0]).finally(() => shops[0].idle());
    else skip("the client could not be installed");
  },
};

export default suite;
