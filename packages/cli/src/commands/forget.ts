import { corrector } from "@cpr-memory/core/features/correct";
import { oneLine, shorten, UsageError } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { chosen, correct } from "../recording.ts";
import { columns } from "../terminal/columns.ts";
import { output } from "../terminal/output.ts";

interface Options {
  undo?: boolean;
  list?: boolean;
  json?: boolean;
}

async function list(options: Options): Promise<void> {
  const forgotten = await (await memoryWorkspace()).get(corrector).forgotten();
  const rows = forgotten.map(({ id, time, how, kind, text }) => [
    id,
    time.slice(0, 10),
    `${how} ${kind}`,
    shorten(oneLine(text), 100),
  ]);
  output(options, { forgotten }, () => columns(rows) || "Nothing was forgotten.");
}

export default function define(command: Command): void {
  withExamples(command, "cpr forget k3f9x2", 'cpr forget "never yarn"', "cpr forget --undo k3f9x2")
    .argument("[target...]", "the id of an entry or a lesson, or some of its words")
    .option("--undo", "bring back what was forgotten, or the words before an edit")
    .option("--list", "list what can be brought back")
    .option("--json", "print JSON")
    .action((words: string[], options: Options) => {
      const target = words.join(" ");
      const mode = chosen(options, ["undo", "list"]);
      if (mode === "list" && target) throw new UsageError("--list takes no words, and forgets nothing.");
      if (mode === "list") return list(options);
      return mode === "undo"
        ? correct(options, "Restored", (memory) => memory.undo(target))
        : correct(options, "Forgot", (memory) => memory.forget(target));
    });
}
