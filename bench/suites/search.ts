import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { mcpSession } from "../../test/support/mcp.ts";
import { runProcess, type TestProject } from "../../test/support/sandbox.ts";
import { Transcript } from "../../test/support/transcript.ts";
import { cpuOverNode, timedCpr } from "../support/cpu.ts";
import { writeSessions } from "../support/invented.ts";
import type { Context, Suite } from "../support/suite.ts";
import { median, milliseconds } from "../support/timing.ts";

const FEW = 1000;
const MANY = 10_000;
const WORD = "zeppelin";

const QUERIES = {
  "a word": WORD,
  "a question": "why did the webhook retry time out after the schema migration?",
  "a phrase": '"refresh token"',
  "words in nearly every session": "test error build",
  "a misspelling": "zepelin migraton",
  "a Russian question": "почему повтор платежа падает после переноса индексов?",
  "a Chinese question": "为什么数据库迁移以后服务器请求超时了？",
};

/** The CPU time of a search that has to find something in a whole index. */
async function cold(project: TestProject, ...args: string[]): Promise<number> {
  const { stdout, stderr, cpu } = await timedCpr(project, ["search", ...args]);
  if (!stdout || stderr) throw new Error(`cpr search ${args.join(" ")}: ${stderr}`);
  return cpu;
}

async function repeated(work: () => Promise<unknown>, rounds: number): Promise<number> {
  const times: number[] = [];
  while (times.length < rounds) times.push(await milliseconds(work));
  return median(times);
}

async function building({ report }: Context, project: TestProject, size: string): Promise<void> {
  const start = performance.now();
  const first = await timedCpr(project, ["search", "test", "--json"]);
  const { results, partial } = JSON.parse(first.stdout);
  if (!results.length || !partial) throw new Error(`The first search gave no partial answer: ${first.stderr}`);
  report({ name: `The first search of ${size}, which is partial`, value: first.cpu / 1000, unit: "s of CPU" });
  while (project.exists(".cpr/.state/worker.pid") || readdirSync(project.path(".cpr/.state/queue")).length > 0)
    await sleep(200);
  const value = (performance.now() - start) / 1000;
  report({ name: "Until the worker has built the index, and its other caches", value, unit: "s", atMost: 120 });
}

async function searching({ report }: Context, project: TestProject): Promise<void> {
  const filtered = { "a common word, with filters": ["test", "--until", "2020-02", "--kind", "session"] };
  for (const [name, query] of Object.entries({ ...QUERIES, ...filtered })) {
    const value = await cpuOverNode(() => cold(project, ...[query].flat()));
    report({ name: `Cold cpr search for ${name}`, value, unit: "× node", atMost: 4 });
  }
  const server = await mcpSession(project);
  try {
    for (const [name, query] of Object.entries(QUERIES)) {
      const value = await repeated(async () => {
        const { text } = await server.call("search", { query });
        if (!text.startsWith(".cpr/")) throw new Error(text);
      }, 21);
      report({ name: `MCP search for ${name}`, value, unit: "ms", atMost: 25 });
    }
  } finally {
    await server.close();
  }
  const grep = (): Promise<unknown> =>
    runProcess("grep", ["-rl", WORD, ".cpr/vault"], { cwd: project.dir, env: project.machine.env });
  report({ name: "grep -r for a word, unranked", value: await repeated(grep, 3), unit: "ms" });
}

/** The worker would index the turn. Here it is left to a search, to be measured. */
async function afterATurn(project: TestProject): Promise<number> {
  const talk = new Transcript();
  const between = (): Promise<string> =>
    project.cpr("capture", talk.prompt("And now?").reply("It has landed.").save(project));
  return cpuOverNode(() => cold(project, WORD), { rounds: 5, between });
}

const suite: Suite = {
  scales: true,
  async run(context) {
    const { box, scale, report } = context;
    const [few, many] = [FEW, MANY * scale].map((count) => {
      const files = { ".cpr/MEMORY.md": "- Prices are in cents\n", "CLAUDE.md": "Run npm test.\n" };
      const project = box.machine("ana", `with-${count}`).project(files);
      writeSessions(project, count);
      return project;
    });
    const size = `${MANY * scale} sessions`;
    await cold(few, WORD, "--wait");
    await building(context, many, size);

    const [inFew, inMany]: number[][] = [[], []];
    for (let round = 0; round < 21; round++) {
      inFew.push(await cpuOverNode(() => cold(few, WORD), { rounds: 1 }));
      inMany.push(await cpuOverNode(() => cold(many, WORD), { rounds: 1 }));
    }
    report({ name: `Cold cpr search for a word, ${FEW} sessions`, value: median(inFew), unit: "× node", atMost: 2.5 });
    report({ name: `  with ${size}`, value: median(inMany) / median(inFew), unit: "× that", atMost: 1.25 });
    report({
      name: `One that first indexes a new turn, ${FEW} sessions`,
      value: await afterATurn(few),
      unit: "× node",
    });
    report({ name: `  with ${size}`, value: await afterATurn(many), unit: "× node" });

    const added = (MANY * scale) / 20;
    for (const language of ["russian", "chinese"] as const) writeSessions(many, added, language);
    const value = (await cold(many, WORD, "--wait")) / 1000;
    report({ name: `Indexing ${added} more in Russian and ${added} in Chinese`, value, unit: "s of CPU" });
    await searching(context, many);
  },
};

export default suite;
