import { corrector } from "@cpr-memory/core/features/correct";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { chosen, reportRecorded, TEXT_HELP, textOf } from "../recording.ts";

interface Options {
  pin?: boolean;
  user?: boolean;
  private?: boolean;
  topic?: string;
  supersedes?: string;
  json?: boolean;
}

export default function define(command: Command): void {
  withExamples(
    command,
    'cpr remember --pin "Never deploy on Fridays"',
    'cpr remember --topic billing "Prices are in cents"',
  )
    .argument("<text...>", TEXT_HELP)
    .option("--pin", "keep it in the brief when others no longer fit")
    .option("--user", "put it in your profile, for every project")
    .option("--private", "keep it from the team")
    .option("--topic <name>", "put it in topics/<name>.md, which is loaded on demand")
    .option("--supersedes <id>", "forget the entry or lesson that it replaces, by its id or its words")
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      const space = chosen(options, ["user", "private"]);
      const text = await textOf(words);
      const memory = (await memoryWorkspace()).get(corrector);
      reportRecorded(options, "Remembered", await memory.remember(text, { ...options, space }));
    });
}
