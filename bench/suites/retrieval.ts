import { hitsWithin, questionsOf, samplesIn, searchOf, sessionLogs } from "../support/locomo.ts";
import type { Suite } from "../support/suite.ts";

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    const samples = samplesIn(data);
    if (samples.length === 0) return skip("there is no locomo/ in the data folder");

    const machine = box.machine();
    const ranks: number[] = [];
    for (const sample of samples) {
      const memory = await searchOf(machine.project(sessionLogs(sample), {}, sample.sample_id));
      const own: number[] = [];
      for (const { question, rankIn } of questionsOf(sample)) {
        own.push(rankIn((await memory.search(question, { limit: 5 })).results));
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
