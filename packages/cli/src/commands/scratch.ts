import { SCRATCHPAD, type ScratchKind, UsageError, withoutMarks } from "@cpr-memory/core/kit";
import { newReader } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { chosen, record, TEXT_HELP, textOf } from "../recording.ts";
import { output } from "../terminal/output.ts";

type Options = Partial<Record<ScratchKind | "json", boolean>>;

async function show(options: Options): Promise<void> {
  const memory = (await memoryWorkspace()).get(newReader)("fail");
  const text = withoutMarks(await memory.text(SCRATCHPAD)).trim();
  output(options, { path: memory.label(SCRATCHPAD), text }, () => text || "The scratchpad is empty.");
}

export default function define(command: Command): void {
  withExamples(command, 'cpr scratch --hypothesis "The two clocks disagree"', "cpr scratch")
    .argument("[text...]", `${TEXT_HELP}; with none, the scratchpad is shown`)
    .option("--exploring", "what is being looked into")
    .option("--hypothesis", "a guess at the cause")
    .option("--evidence", "something observed")
    .option("--next", "what to try next")
    .option("--debug", "something tried, and its result")
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      const kind = chosen(options, ["exploring", "hypothesis", "evidence", "next", "debug"]);
      if (words.length === 0 && kind) throw new UsageError(`--${kind} needs the text to write.`);
      if (words.length === 0) return show(options);
      const text = await textOf(words);
      await record(options, "Written", (recorder) => recorder.scratch(text, kind));
    });
}
