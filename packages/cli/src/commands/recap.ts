import { type RecapResult, recapper } from "@cpr-memory/core/features/tidy";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { readStdin } from "../terminal/input.ts";
import { output, warnOfHeld } from "../terminal/output.ts";

function describe({ path, text, changed, archived, dryRun }: RecapResult): string {
  if (!changed) return `${text}\n\n${path} says this already.`;
  const earlier =
    archived.length > 0 ? ` and ${dryRun ? "move" : "moved"} the earlier one to ${archived.join(", ")}` : "";
  return `${text}\n\n${dryRun ? "Would write" : "Wrote"} this recap in ${path}${earlier}.`;
}

export default function define(command: Command): void {
  withExamples(command, "cpr recap", 'cpr recap "Checkout works. Refunds are next, and wait for the ledger."')
    .argument("[text...]", "the recap, or pass it on stdin (default: composed from tasks, decisions and notes)")
    .option("--dry-run", "show the recap, and change nothing")
    .option("--json", "print JSON")
    .action(async (words: string[], options: { dryRun?: boolean; json?: boolean }) => {
      const workspace = await memoryWorkspace();
      const typed = words.join(" ");
      const text = typed === "" || typed === "-" ? await readStdin() : typed;
      const result = await workspace
        .get(recapper)
        .recap(typed === "" && text.trim() === "" ? undefined : text, options.dryRun);
      warnOfHeld(result.held);
      output(options, result, describe);
    });
}
