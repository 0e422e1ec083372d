import { pluginEntries } from "@cpr-memory/core/workspace";
import { type Command, InvalidArgumentError } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { reportRecorded, TEXT_HELP, textOf } from "../recording.ts";

type Fields = Record<string, string>;

function collectField(pair: string, earlier: Fields = {}): Fields {
  const [, name, value = ""] = pair.match(/^([^=]+)=(.*)$/s) ?? [];
  if (!name) throw new InvalidArgumentError("It must be NAME=VALUE.");
  return { ...earlier, [name]: value };
}

export default function define(command: Command): void {
  withExamples(command, 'cpr record glossary "SKU" --field "Meaning=One sellable variant"')
    .argument("<schema>", "the name of a schema from a plugin")
    .argument("<text...>", TEXT_HELP)
    .option("--field <name=value>", "one of the schema's fields (may be repeated)", collectField)
    .option("--private", "keep it from the team")
    .option("--json", "print JSON")
    .action(async (name: string, words: string[], options: { field?: Fields; private?: boolean; json?: boolean }) => {
      const workspace = await memoryWorkspace();
      const space = options.private ? "private" : "shared";
      const recorded = await workspace.get(pluginEntries).record(name, await textOf(words), options.field, space);
      reportRecorded(options, "Recorded", recorded);
    });
}
