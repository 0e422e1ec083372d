import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { getEncoding } from "js-tiktoken";
import plugin from "../../packages/core/src/features/tokens/tiktoken-plugin.ts";
import { estimator } from "../../packages/core/src/model/tokens/estimate.ts";
import { sum } from "../../packages/core/src/model/tokens/report.ts";
import type { Tokenizer } from "../../packages/core/src/model/tokens/tokenizer.ts";
import type { Context, Suite } from "../support/suite.ts";
import { milliseconds } from "../support/timing.ts";

const LENGTH = 50_000;
/** js-tiktoken is quadratic on a run, so only this much of one can be compared with it. */
const COMPARED_BYTES = 3000;

async function load(name: string): Promise<Tokenizer> {
  const factory = plugin.tokenizers?.[name];
  if (!factory) throw new Error(`No tokenizer ${name}`);
  return factory();
}

function run(min: number, max: number, length: number, seed: number): string {
  return fc
    .sample(fc.noBias(fc.integer({ min, max })), { seed, numRuns: length })
    .map((code) => String.fromCodePoint(code))
    .join("");
}

async function longRuns({ report }: Context, tokenizer: Tokenizer): Promise<void> {
  const reference = getEncoding("o200k_base");
  const inputs = {
    "unbroken letters": (length: number) => run(0x61, 0x7a, length, length),
    "unbroken CJK characters": (length: number) => run(0x4e00, 0x62ff, length, length),
    "characters of <|endoftext|>": (length: number) => "<|endoftext|>".repeat(length / 13),
  };
  for (const [name, make] of Object.entries(inputs)) {
    const text = make(LENGTH);
    const time = await milliseconds(() => tokenizer.count(text));
    report({ name: `50,000 ${name}`, value: time / 1000, unit: "s", atMost: 5 });
    const part = text.slice(0, COMPARED_BYTES / Buffer.byteLength(text.charAt(0)));
    const error = Math.abs(tokenizer.count(part) / reference.encode(part, [], []).length - 1);
    report({ name: "  off js-tiktoken's count, on the first 3,000 bytes", value: error * 100, unit: "%", atMost: 1 });
  }
  const [short, long] = [run(0x61, 0x7a, LENGTH / 2, 1), run(0x61, 0x7a, LENGTH * 5, 2)];
  const ratio = (await milliseconds(() => tokenizer.count(long))) / (await milliseconds(() => tokenizer.count(short)));
  report({ name: "ten times as many unbroken letters", value: ratio, unit: "× the time", atMost: 15 });
}

const suite: Suite = {
  scales: false,
  async run(context) {
    const { data, report, skip } = context;
    const [o200k, cl100k] = [await load("o200k_base"), await load("cl100k_base")];
    await longRuns(context, o200k);
    if (!data || !existsSync(join(data, "corpus"))) return skip("counts on real files need --data with corpus/");

    const texts = ["instructions", "memory"].flatMap((kind) => {
      const folder = join(data, "corpus", kind);
      return readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
    });
    for (const tokenizer of [o200k, cl100k]) {
      const reference = getEncoding(tokenizer.name as "o200k_base");
      const wrong = texts.filter((text) => tokenizer.count(text) !== reference.encode(text, [], []).length);
      report({
        name: `${tokenizer.name} differs from js-tiktoken, of ${texts.length}`,
        value: wrong.length,
        unit: "files",
        atMost: 0,
      });
    }
    const under = texts.filter((text) => estimator.count(text) < Math.max(o200k.count(text), cl100k.count(text)));
    report({ name: "the estimate is under either encoding", value: under.length, unit: "files", atMost: 0 });
    const slack = sum(texts.map(estimator.count)) / sum(texts.map((text) => o200k.count(text))) - 1;
    report({ name: "the estimate over o200k_base, in total", value: slack * 100, unit: "%", atMost: 25 });
  },
};

export default suite;
