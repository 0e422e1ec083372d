import { conflicts } from "@cpr-memory/core/features/correct";
import { UsageError } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { describeConflict, describeResolved } from "../dialogs/conflict-output.ts";
import { canAsk } from "../terminal/ask.ts";
import { output, print } from "../terminal/output.ts";

async function run(id: string | undefined, options: { keep?: string; json?: boolean }): Promise<void> {
  const memory = (await memoryWorkspace()).get(conflicts);
  const { keep, json } = options;
  if (id && keep) return output(options, await memory.resolve(id, keep), describeResolved);
  const picks = canAsk() && !json && !keep;
  if (!id && !picks) throw new UsageError("Give a conflict's id and --keep. `cpr conflicts` lists them.");
  const open = id ? [await memory.find(id)] : (await memory.list()).conflicts;
  if (!picks)
    throw new UsageError(`${open.map(describeConflict)}\nSay which one stays: cpr resolve ${id} --keep NUMBER`);
  if (open.length === 0) return print("No conflicts.");
  await (await import("../dialogs/conflict-picker.ts")).pick(memory, open);
}

export default function define(command: Command): void {
  withExamples(command, "cpr resolve", "cpr resolve k3f9x2 --keep 2")
    .argument("[id]", "from `cpr conflicts`; on a terminal, leave it out to go through them all")
    .option("--keep <version>", "its number, its author, mine or theirs")
    .option("--json", "print JSON")
    .action(run);
}
