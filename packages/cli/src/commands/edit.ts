import type { Command } from "commander";
import { withExamples } from "../command.ts";
import { correct, TEXT_HELP, textOf } from "../recording.ts";

export default function define(command: Command): void {
  withExamples(command, 'cpr edit k3f9x2 "Deploy on any day but Friday"')
    .argument("<id>", "the id of an entry or a lesson, or some of its words in quotes")
    .argument("<text...>", TEXT_HELP)
    .option("--json", "print JSON")
    .action(async (id: string, words: string[], options: { json?: boolean }) => {
      const text = await textOf(words);
      await correct(options, "Reworded", (memory) => memory.edit(id, text));
    });
}
