import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { startCommand } from "../../test/support/installed-hooks.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { benchAgent, type Moment } from "../support/agent.ts";
import { cpuOverNode, timed } from "../support/cpu.ts";
import { projectWithSessions } from "../support/stored.ts";
import type { Suite } from "../support/suite.ts";

const AGENTS = ["claude-code", "codex", "gemini", "opencode"];

/** A project in which this agent is installed and has had a session. */
async function stored(box: Sandbox, agent: string, sessions: number) {
  const machine = box.machine(agent, `with-${sessions}`, { CPR_SYNC_AUTO: undefined, CPR_SYNC_INTERVAL: "0" });
  const shop = projectWithSessions(machine, sessions);
  // The first sync and the first index are in the foreground, where a store of any size has time for them.
  const quietly = async (...args: string[]): Promise<void> => {
    const { code, stderr } = await shop.run(args, { env: { CPR_SYNC_AUTO: "false" } });
    if (code !== 0) throw new Error(`cpr ${args.join(" ")} failed: ${stderr}`);
  };
  await quietly("init", "--agent", agent);
  const payloads = (await benchAgent(agent)).payloads(shop);
  for (const args of [["capture"], ["sync"], ["search", "totals"]]) await quietly(...args);

  /** Through the shell and the command line that the client would use. With `sessionId`, as that session. */
  const hook = (moment: Moment, sessionId?: string) => {
    const payload = JSON.parse(JSON.stringify(payloads[moment]));
    if (sessionId) payload["sessionId" in payload ? "sessionId" : "session_id"] = sessionId;
    const options = { input: JSON.stringify(payload), cwd: shop.dir, env: machine.env };
    return timed("/bin/sh", ["-c", startCommand(shop, agent)], options);
  };
  await hook("start", randomUUID());
  return { shop, hook, payloads };
}

type Store = Awaited<ReturnType<typeof stored>>;

interface Case {
  name?: string;
  moment: Moment;
  atMost?: number;
  /** What the answer has to hold. */
  says?: string;
  /** Few where each has to wait for the worker. */
  rounds?: number;
  /** Not measured. It gives the session's id, if that is a new one. */
  before?(store: Store): Promise<string | undefined>;
}

const STARTS: Case[] = [
  {
    name: "start after an edit of MEMORY.md",
    moment: "start",
    atMost: 3.5,
    says: "Fix the totals",
    async before({ shop }) {
      appendFileSync(shop.path(".cpr/MEMORY.md"), "- One more service keeps its settings elsewhere\n");
      return randomUUID();
    },
  },
  {
    name: "start after a branch switch",
    moment: "start",
    atMost: 3.5,
    says: "Fix the totals",
    async before({ shop }) {
      shop.git("switch", "--create", `work-${randomUUID()}`);
      return randomUUID();
    },
  },
  {
    name: "start, nothing changed",
    moment: "start",
    atMost: 0.5,
    says: "Fix the totals",
    rounds: 11,
    before: async () => randomUUID(),
  },
  {
    name: "first prompt after that, as a command",
    moment: "prompt",
    says: "billing.md",
    async before({ hook, shop }) {
      const id = randomUUID();
      await hook("start", id);
      await shop.idle();
      return id;
    },
  },
  { moment: "start after a compaction", atMost: 3.5, says: "Fix the totals" },
];

const OTHERS: Case[] = [
  { name: "prompt, as a command", moment: "prompt", atMost: 2.5, rounds: 11, says: "billing.md" },
  { name: "before an edit, as a command", moment: "before an edit", atMost: 2.5, rounds: 11, says: "src/t.ts" },
  { name: "failed command, as a command", moment: "failed command", atMost: 2.5, rounds: 11, says: "src/x.ts" },
  { name: "sub-agent's start, as a command", moment: "sub-agent's start", atMost: 2.5, rounds: 11, says: "settings" },
  { moment: "end of a turn", atMost: 2.5 },
  { moment: "before a compaction", atMost: 2.5, says: "summary" },
  { moment: "after a compaction", atMost: 2.5 },
  { moment: "end of the session", atMost: 2.5 },
];

/** The worker is left to end before each round, so a hook that hands over also pays for starting one. */
async function measure(store: Store, { moment, says = "", rounds = 5, before }: Case): Promise<number> {
  let sessionId: string | undefined;
  let heard = "";
  const between = async (): Promise<void> => {
    await store.shop.idle();
    sessionId = await before?.(store);
  };
  const work = async (): Promise<number> => {
    const { stdout, cpu } = await store.hook(moment, sessionId);
    heard += stdout;
    return cpu;
  };
  const value = await cpuOverNode(work, { rounds, between });
  await store.shop.idle();
  if (!heard.includes(says)) throw new Error(`The hook for "${moment}" did not say "${says}": ${heard}`);
  return value;
}

const suite: Suite = {
  scales: true,
  async run({ box, scale, agent: chosen, report }) {
    // The size of the store is the same to every agent.
    for (const agent of scale > 1 ? [chosen] : AGENTS) {
      const few = await stored(box, agent, 1000);
      const many = scale > 1 ? await stored(box, agent, 10_000 * scale) : undefined;
      for (const each of agent === chosen ? [...STARTS, ...OTHERS] : STARTS) {
        if (!few.payloads[each.moment]) continue;
        const value = await measure(few, each);
        report({ name: `${agent}: ${each.name ?? each.moment}`, value, unit: "× node", atMost: each.atMost });
        if (!many) continue;
        const name = `  with ${(10_000 * scale).toLocaleString("en")} sessions`;
        report({ name, value: (await measure(many, each)) / value, unit: "× that", atMost: 1.25 });
      }
    }
  },
};

export default suite;
