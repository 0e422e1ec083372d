import { MAX_LIMIT } from "../../packages/core/src/features/search/memory-search.ts";
import { seeded } from "../support/invented.ts";
import { hitsWithin, questionsOf, samplesIn, searchOf, sessionLogs } from "../support/locomo.ts";
import type { Suite } from "../support/suite.ts";

const CROWD = 10_000;
/** Reading 1,000 sessions for a question is slow, so only every so many are asked that way. */
const EVERY = 10;

/** Newer sessions of the same words in the same proportions, names included, so that every question matches most. */
function crowdOf(logs: string[]): Record<string, string> {
  const random = seeded();
  const words = logs.flatMap((log) => log.slice(log.indexOf("**")).split(/\s+/));
  const turn = (): string => Array.from({ length: 25 }, () => words[Math.floor(random() * words.length)]).join(" ");
  const entries = Array.from({ length: CROWD }, (_, number) => {
    const day = new Date(Date.UTC(2025, 0, 1) + number * 3_600_000).toISOString().slice(0, 10);
    const log = `# Session Log: ${day} 12:00 - chat\n\n## Raw Session Log\n\n${Array.from({ length: 24 }, turn).join("\n\n")}\n`;
    return [`.cpr/vault/sessions/${day}-12_00-crowd-${number}.md`, log];
  });
  return Object.fromEntries(entries);
}

/** A search reads only the likeliest few dozen sessions closely. This shows what that costs in a large store. */
const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    const samples = samplesIn(data);
    if (samples.length === 0) return skip("there is no locomo/ in the data folder");
    const logs: Record<string, string> = Object.assign({}, ...samples.map(sessionLogs));
    const memory = await searchOf(box.machine().project({ ...logs, ...crowdOf(Object.values(logs)) }));
    const ask = async (question: string, options: object) =>
      (await memory.search(question, { wait: true, ...options })).results;

    const [among, filtered, quick, slow, kept]: number[][] = [[], [], [], [], []];
    for (const [index, { question, rankIn }] of samples.flatMap(questionsOf).entries()) {
      const five = await ask(question, { limit: 5 });
      among.push(rankIn(five));
      filtered.push(rankIn(await ask(question, { limit: 5, until: "2024-12-31" })));
      if (index % EVERY > 0) continue;
      const best = (await ask(question, { limit: MAX_LIMIT })).slice(0, 5);
      quick.push(rankIn(five));
      slow.push(rankIn(best));
      kept.push(...best.map(({ path }) => five.findIndex((each) => each.path === path)));
    }
    const share = (top: number, ranks: number[]) => ({ value: hitsWithin(top, ranks), unit: "%" });
    report({ name: `Among ${CROWD} newer sessions, the right one is first`, ...share(1, among) });
    report({ name: `  in the first five, of ${among.length} questions`, ...share(5, among) });
    report({ name: "  the same with --until before those", ...share(5, filtered) });
    const closely = `when ${MAX_LIMIT} are read closely`;
    report({ name: `Of ${slow.length} questions, in the first five ${closely}`, ...share(5, slow) });
    report({ name: "  and as search does it", ...share(5, quick), atLeast: Math.floor(hitsWithin(5, slow)) - 2 });
    report({ name: "  of those first five, the share that search gives", ...share(5, kept) });
  },
};

export default suite;
