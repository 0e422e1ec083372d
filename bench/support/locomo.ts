import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_PLUGINS } from "../../packages/cli/src/built-in-plugins.ts";
import { type MemorySearch, memorySearch } from "../../packages/core/src/features/search/memory-search.ts";
import { openWorkspace } from "../../packages/core/src/workspace/open.ts";
import type { TestProject } from "../../test/support/sandbox.ts";

interface Turn {
  speaker: string;
  text: string;
}

/** One conversation of LoCoMo (Maharana et al., 2024). Evidence such as `D3:7` is turn 7 of session 3. */
export interface Sample {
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
export function sessionLogs({ conversation, sample_id }: Sample): Record<string, string> {
  const logs: Record<string, string> = {};
  for (const [key, turns] of Object.entries(conversation)) {
    if (!Array.isArray(turns)) continue;
    const minute = minuteOf(String(conversation[`${key}_date_time`]));
    const said = turns.map(({ speaker, text }) => `**${speaker}:** ${text}`).join("\n\n");
    const name = `${minute.replace(" ", "-").replace(":", "_")}-${sample_id}-${key}.md`;
    logs[`.cpr/vault/sessions/${name}`] = `# Session Log: ${minute} - chat\n\n## Raw Session Log\n\n${said}\n`;
  }
  return logs;
}

/** None if the data folder has no `locomo/`. */
export function samplesIn(data: string | undefined): Sample[] {
  const folder = join(data ?? "", "locomo");
  if (!data || !existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name): Sample[] => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

/** The questions that have evidence. `rankIn` gives the place of the first right session, or -1. */
export function questionsOf({
  qa,
  sample_id,
}: Sample): { question: string; rankIn(results: { path: string }[]): number }[] {
  return qa.flatMap(({ question, evidence = [] }) => {
    const endings = [...evidence.join(" ").matchAll(/D:?(\d+):/g)].map(
      ([, number]) => `-${sample_id}-session_${number}.md`,
    );
    const rankIn = (results: { path: string }[]): number =>
      results.findIndex(({ path }) => endings.some((ending) => path.endsWith(ending)));
    return endings.length > 0 ? { question, rankIn } : [];
  });
}

export const hitsWithin = (top: number, ranks: number[]): number =>
  (100 * ranks.filter((rank) => rank >= 0 && rank < top).length) / ranks.length;

export async function searchOf({ dir, machine }: TestProject): Promise<MemorySearch> {
  return (await openWorkspace(dir, machine.env, BUILT_IN_PLUGINS)).get(memorySearch);
}
