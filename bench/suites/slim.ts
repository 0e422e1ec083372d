import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import type { Suite } from "../support/suite.ts";
import { median } from "../support/timing.ts";

// This runs the built command, and its checks and counts share no code with it.

const BINDING = /\b(?:must|never)\b/gi;

/** The lines that hold anything, without the link destinations that moving has to change. */
function linesOf(text: string): string[] {
  return text
    .split(/\r?\n/)
    .map((line) => line.replace(/(\]\(|^\[[^\]]+\]: *|(?:href|src)=")[^)"]*/g, "$1").trim())
    .filter(Boolean);
}

/** The lines of `wanted` that `found` has fewer times. */
function missing(wanted: string[], found: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of found) left.set(line, (left.get(line) ?? 0) + 1);
  return wanted.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

/** Each "must" and "never" that the model would see: the client strips comments. */
function bindingWords(text: string): string[] {
  return (
    text
      .replace(/<!--[\s\S]*?-->/g, "")
      .replaceAll("_", " ")
      .toLowerCase()
      .match(BINDING) ?? []
  );
}

const suite: Suite = {
  scales: false,
  async run({ box, data, report, skip }) {
    const folder = data && join(data, "corpus/instructions");
    if (!folder || !existsSync(folder)) return skip("it needs --data with corpus/instructions/");
    const encoding = getEncoding("o200k_base");
    const count = (text: string): number => encoding.encode(text, [], []).length;
    const total = { before: 0, moved: 0, after: 0, lost: 0, unbound: 0, weakened: 0, unrestored: 0 };
    const cuts: number[] = [];

    for (const name of readdirSync(folder)) {
      const original = readFileSync(join(folder, name), "utf8");
      const project = box.machine().repository({ "CLAUDE.md": original }, name);
      const slim = async (...flags: string[]): Promise<{ main: string; all: string }> => {
        const { written } = await project.json("slim", "CLAUDE.md", "--write", ...flags);
        const result = { main: project.read("CLAUDE.md"), all: Object.values(project.snapshot()).join("\n") };
        if (written) await project.cpr("slim", "CLAUDE.md", "--undo");
        if (JSON.stringify(project.snapshot()) !== JSON.stringify({ "CLAUDE.md": original })) total.unrestored++;
        return result;
      };
      const moved = await slim();
      const shortened = await slim("--tier", "T3");

      total.lost += missing(linesOf(original), linesOf(moved.all)).length;
      total.unbound += missing(
        linesOf(original).filter((line) => line.match(BINDING)),
        linesOf(moved.main),
      ).length;
      total.weakened += missing(bindingWords(original), bindingWords(shortened.main)).length;
      const [before, after] = [count(original), count(shortened.main)];
      total.before += before;
      total.moved += count(moved.main);
      total.after += after;
      cuts.push(100 * (1 - after / before));
    }

    const cut = (from: number, to: number): number => 100 * (1 - to / from);
    report({
      name: `always-loaded tokens cut by slim --tier T3, on ${cuts.length} files`,
      value: cut(total.before, total.after),
      unit: "%",
      atLeast: 60,
    });
    report({ name: "  by moving alone", value: cut(total.before, total.moved), unit: "%" });
    report({ name: "  by T3, of what stays", value: cut(total.moved, total.after), unit: "%" });
    report({ name: "  in the median file", value: median(cuts), unit: "%" });
    report({ name: "  in the file that gains least", value: Math.min(...cuts), unit: "%" });
    report({ name: "lines that are in no file after moving", value: total.lost, unit: "lines", atMost: 0 });
    report({
      name: "must/never lines that left the always-loaded file",
      value: total.unbound,
      unit: "lines",
      atMost: 0,
    });
    report({ name: '"must" and "never" missing from it at T3', value: total.weakened, unit: "words", atMost: 0 });
    report({
      name: "runs that --undo did not take back byte for byte",
      value: total.unrestored,
      unit: "runs",
      atMost: 0,
    });
  },
};

export default suite;
