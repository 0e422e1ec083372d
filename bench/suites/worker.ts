import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { JobQueue } from "../../packages/core/src/workspace/state/queue.ts";
import { AGENTS, markCaptured, storeSessions } from "../../test/support/captured.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { sessionId, Transcript } from "../../test/support/transcript.ts";
import { BackgroundCpu, cpuOverNode, timedCpr } from "../support/cpu.ts";
import { projectWithSessions, timeOfSession } from "../support/stored.ts";
import type { Suite } from "../support/suite.ts";

const SLOT = ".cpr/.state/worker.pid";

/** A project with this many digests, and as many captured transcripts, a quarter of them each agent's. */
export async function store(box: Sandbox, sessions: number) {
  const machine = box.machine("ana", `with-${sessions}`, { CPR_SYNC_AUTO: undefined, CPR_SYNC_INTERVAL: "0" });
  const shop = projectWithSessions(machine, sessions, { lessons: true });
  const all = Array.from({ length: sessions }, (_, n) => ({
    number: n + 100,
    time: timeOfSession(n),
    prompt: "Go on",
  }));
  for (const [index, agent] of AGENTS.entries())
    storeSessions[agent](
      shop,
      all.filter((_, n) => n % AGENTS.length === index),
    );
  await markCaptured(shop);
  return shop;
}

type Shop = Awaited<ReturnType<typeof store>>;

/** The CPU time of a worker that is asked to look for missed sessions. */
async function catchUp(shop: Shop): Promise<number> {
  new JobQueue(shop.path(".cpr/.state")).add({ type: "catch-up" });
  shop.write({ [SLOT]: String(process.pid) });
  return (await timedCpr(shop, ["worker"])).cpu;
}

async function measure(shop: Shop) {
  const background = new BackgroundCpu(shop.machine);
  const hook = (name: string, fields: object) => {
    const input = JSON.stringify({ hook_event_name: name, cwd: shop.dir, transcript_path: "", ...fields });
    return timedCpr(shop, ["hook", "claude-code"], { input, env: background.env });
  };
  const session = new Transcript({ start: timeOfSession(100_000).toISOString() });
  let [turns, starts] = [0, 1];
  const turn = async (prompt: string) => {
    session.prompt(prompt).edit(`src/report${++turns}.ts`).reply("Done.");
    await hook("Stop", { session_id: session.sessionId, transcript_path: session.save(shop) });
    return background.take(shop);
  };
  const start = async (says: string) => {
    const started = await hook("SessionStart", { source: "startup", session_id: sessionId(++starts) });
    if (!started.stdout.includes(says)) throw new Error(`The brief did not say "${says}": ${started.stdout}`);
    return started;
  };
  const afterStart = async () => {
    await start("Mend the totals");
    const used = await background.take(shop);
    if (used === 0) throw new Error("The start woke no worker");
    return used;
  };

  // The first build of a large store is handed from one worker to the next.
  await catchUp(shop);
  while (shop.exists(SLOT)) await sleep(200);
  await turn("Mend the totals");
  await afterStart();
  const options = { rounds: 9 };
  const figures = {
    idle: await cpuOverNode(afterStart, options),
    look: await cpuOverNode(() => catchUp(shop), options),
    turn: await cpuOverNode(() => turn(`Now report ${turns}`), options),
    lesson: await cpuOverNode(() => turn(`Never round the totals of report ${turns} before adding them up`), options),
    start: await cpuOverNode(() => start(`Check report ${turns}`), {
      ...options,
      async between() {
        await background.take(shop);
        await turn(`Now report ${turns}`);
        shop.write({ ".cpr/TODO.md": `## Current Tasks\n\n- [ ] Check report ${turns}\n` });
      },
    }),
    whole: await cpuOverNode(() => catchUp(shop), {
      rounds: 1,
      async between() {
        await background.take(shop);
        for (const name of ["steps", "transcripts"]) rmSync(shop.path(`.cpr/.state/cache/${name}.json`));
      },
    }),
  };
  if (shop.exists(".cpr/.state/hook.log")) throw new Error(shop.read(".cpr/.state/hook.log"));
  return figures;
}

/** Each with its target, and that of the larger store over the smaller. */
const FIGURES = [
  ["idle", "background work after a start with nothing new", 3, 1.25],
  ["look", "a round that looks over four agents' transcripts", undefined, 1.25],
  ["turn", "the round after one more turn", undefined, 1.25],
  ["lesson", "the round after a turn with a lesson", undefined, 1.25],
  ["start", "a start in Node after a turn and a hand edit", 3.5, 1.25],
  ["whole", "the daily look at every session and transcript", undefined, undefined],
] as const;

const suite: Suite = {
  scales: true,
  async run({ box, scale, report }) {
    const few = await measure(await store(box, 1000));
    const many = scale > 1 ? await measure(await store(box, 10_000 * scale)) : undefined;
    for (const [key, name, atMost, growth] of FIGURES) {
      report({ name: `${name}, 1,000 sessions`, value: few[key], unit: "× node", atMost });
      const larger = `  with ${(10_000 * scale).toLocaleString("en")} sessions`;
      if (many) report({ name: larger, value: many[key] / few[key], unit: "× that", atMost: growth });
    }
  },
};

export default suite;
