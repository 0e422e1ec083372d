import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_PLUGINS } from "../../packages/cli/src/built-in-plugins.ts";
import { memorySearch } from "../../packages/core/src/features/search/memory-search.ts";
import { openWorkspace } from "../../packages/core/src/workspace/open.ts";
import type { Suite } from "../support/suite.ts";

interface Turn {
  speaker: string;
  text: string;
}

/** One conversation of LoCoMo (Maharana et al., 2024). Evidence such as `D3:7` is turn 7 of session 3. */
interface Sample {
  sample_id: string;
  conversation: Record<string, Turn[] | string>;
  qa: { question: string; evidence?: string[] }[];
}

/** "1:56 pm on 8 May, 2023" as "2023-05-08 13:56". */
function minuteOf(written: string): string {
  const [clock, day] = written.split(" on ");
  return new Date(`${day} ${clock} UTC`).toISOString().slice(0, 16).replace("T", " ");
}

/** Only what was said is stored: no captions, summaries or keywords. */
function sessionLogs({ conversation }: Sample): Record<string, string> {
  const logs: Record<string, string> = {};
  for (const [key, turns] of Object.entries(conversation)) {
    if (!Array.isArray(turns)) continue;
    const minute = minuteOf(String(conversation[`${key}_date_time`]));
    const said = turns.map(({ speaker, text }) => `**${speaker}:** ${text}`).join("\n\n");
    const name = `${minute.replace(" ", "-").replace(":", "_")}-chat-${key}.md`;
    logs[`.cpr/vault/sessions/${name}`] = `# Session Log: ${minute} - chat\n\n## Raw Session Log\n\n${said}\n`;
  }
  return logs;
}

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    const folder = join(data ?? "", "locomo");
    if (!data || !existsSync(folder)) return skip("there is no locomo/ in the data folder");
    const samples = readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .flatMap((name): Sample[] => JSON.parse(readFileSync(join(folder, name), "utf8")));

    const machine = box.machine();
    const ranks: number[] = [];
    const hitsWithin = (top: number, among: number[]): number =>
      (100 * among.filter((rank) => rank >= 0 && rank < top).length) / among.length;
    for (const sample of samples) {
      const project = machine.project(sessionLogs(sample), {}, sample.sample_id);
      const workspace = await openWorkspace(project.dir, machine.env, BUILT_IN_PLUGINS);
      const own: number[] = [];
      for (const { question, evidence = [] } of sample.qa) {
        const sessions = [...evidence.join(" ").matchAll(/D:?(\d+):/g)].map(([, number]) => `-session_${number}.md`);
        if (sessions.length === 0) continue;
        const { results } = await workspace.get(memorySearch).search(question, { limit: 5 });
        own.push(results.findIndex(({ path }) => sessions.some((ending) => path.endsWith(ending))));
      }
      report({ name: `${sample.sample_id}: hit@1 of ${own.length} questions`, value: hitsWithin(1, own), unit: "%" });
      ranks.push(...own);
    }
    const all = `of ${ranks.length} questions`;
    report({ name: `The right session is first, ${all}`, value: hitsWithin(1, ranks), unit: "%", atLeast: 76 });
    report({ name: `It is in the first five, ${all}`, value: hitsWithin(5, ranks), unit: "%", atLeast: 93.5 });
  },
};

export default suite;
