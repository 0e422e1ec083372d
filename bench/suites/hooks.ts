import type { Sandbox } from "../../test/support/sandbox.ts";
import { benchAgent, type Moment } from "../support/agent.ts";
import { projectWithSessions } from "../support/stored.ts";
import type { Suite } from "../support/suite.ts";
import { overNode } from "../support/timing.ts";

async function stored(box: Sandbox, agent: string, sessions: number) {
  const machine = box.machine("ana", `with-${sessions}`, { CPR_SYNC_AUTO: undefined, CPR_SYNC_INTERVAL: "0" });
  const shop = projectWithSessions(machine, sessions);
  const payloads = (await benchAgent(agent)).payloads(shop);
  const hook = (moment: Moment) => shop.run(["hook", agent], { input: JSON.stringify(payloads[moment]) });
  await hook("end of the session");
  await shop.idle();
  return { shop, payloads, hook };
}

type Case = [moment: Moment, atMost: number, says?: string];

const CASES: Case[] = [
  ["start", 4, "Fix the totals"],
  ["start after a compaction", 4, "Fix the totals"],
  ["prompt", 2.5, "billing.md"],
  ["before an edit", 2.5, "src/t.ts"],
  ["failed command", 2.5, "src/x.ts"],
  ["sub-agent's start", 2.5, "settings"],
  ["end of a turn", 2.5],
  ["before a compaction", 2.5, "summary"],
  ["after a compaction", 2.5],
  ["end of the session", 2.5],
];

/** The worker is left to end before each round, so a hook that hands over also pays for starting one. */
async function measure({ shop, hook }: Awaited<ReturnType<typeof stored>>, [moment, , says]: Case) {
  const { stdout } = await hook(moment);
  if (says && !stdout.includes(says)) throw new Error(`The hook for "${moment}" did not say "${says}": ${stdout}`);
  return overNode(() => hook(moment), { rounds: 11, between: () => shop.idle() });
}

const suite: Suite = {
  scales: false,
  async run({ box, agent, report }) {
    const few = await stored(box, agent, 1000);
    const many = await stored(box, agent, 10_000);
    for (const each of CASES) {
      const [name, atMost] = each;
      if (!few.payloads[name]) continue;
      const usual = await measure(few, each);
      await few.shop.idle();
      const tenfold = await measure(many, each);
      await many.shop.idle();
      report({ name: `${name}, 1,000 sessions`, value: usual, unit: "× node", atMost });
      report({ name: "  with 10,000 sessions", value: tenfold / usual, unit: "× that", atMost: 1.25 });
    }
  },
};

export default suite;
