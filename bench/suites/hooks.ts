import { sessionLog } from "../../packages/core/src/model/session-log/log.ts";
import { formatSessionLog } from "../../packages/core/src/model/session-log/log-format.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { sessionId } from "../../test/support/transcript.ts";
import { benchAgent, type Moment } from "../support/agent.ts";
import type { Suite } from "../support/suite.ts";
import { overNode } from "../support/timing.ts";

const lines = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const word = (n: number) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)] ?? "");

/** Working files that are full enough to overflow the brief. */
const WORKING_FILES = {
  ".cpr/MEMORY.md": `# Memory\n\n${lines(60, (n) => `- The **${word(n)}** service keeps its settings in \`config/${word(n)}.yaml\``)}`,
  ".cpr/TODO.md": `## Current Tasks\n\n${lines(30, (n) => `- [ ] Move ${word(n)} to the new cluster\n  - **Notes**: check its alerts`)}`,
  ".cpr/DECISIONS.log": lines(
    50,
    (n) => `[2026-01-01 10:00] Keep src/${word(n)}.ts small\nRationale: It is read on every request\n`,
  ),
  ".cpr/NOTES.md": `## Session 2026-01-01\n\n**Discoveries**:\n${lines(30, (n) => `- The cache of ${word(n)} is never emptied`)}`,
  ...Object.fromEntries(
    ["billing", "shipping", "accounts"].map((name) => [
      `.cpr/topics/${name}.md`,
      lines(50, (n) => `- ${name} rule ${word(n)}`),
    ]),
  ),
};

function digest(n: number) {
  const started = new Date(Date.UTC(2020, 0, 1) + n * 3600_000).toISOString();
  const log = sessionLog({
    topic: `mend-${word(n)}`,
    sessionId: sessionId(n + 100),
    branch: n % 3 ? `feature-${n % 40}` : "main",
    started,
    lastActivity: started,
    requests: [{ text: `Mend the ${word(n)} report, which is empty on Mondays` }, { text: "Add a test for it" }],
    files: [{ path: `src/${word(n)}.ts` }, { path: `test/${word(n)}.test.ts` }],
    commits: [{ hash: "a1b2c3d", subject: `Mend the ${word(n)} report` }],
    failures: [
      {
        command: "npm test",
        error: `TypeError: load${word(n)} is not a function`,
        edited: [`src/${word(n)}.ts`],
        worked: "npm test",
      },
    ],
    lastReply: "The report is mended and the tests pass.",
  });
  return [`.cpr/private/sessions/${started.slice(0, 10)}-00_00-mend-${word(n)}.md`, formatSessionLog(log)];
}

async function stored(box: Sandbox, agent: string, sessions: number) {
  const machine = box.machine("ana", `with-${sessions}`, { CPR_SYNC_AUTO: undefined, CPR_SYNC_INTERVAL: "0" });
  const shop = machine.project({
    ...WORKING_FILES,
    ...Object.fromEntries(Array.from({ length: sessions }, (_, n) => digest(n))),
  });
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
