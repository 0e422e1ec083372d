import { toMinute } from "@cpr-memory/core/kit";
import { events, newReader } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output, warn } from "../terminal/output.ts";

interface Options {
  compactions?: boolean;
  author?: string;
  limit: number;
  all?: boolean;
  json?: boolean;
}

export default function define(command: Command): void {
  withExamples(command, "cpr log", "cpr log --compactions --all")
    .option("--compactions", "only compactions: time, session, trigger and the user's last words")
    .option("--author <name>", "only this person's")
    .option("-n, --limit <count>", "how many, newest first", wholeNumber(1), 50)
    .option("--all", "every event")
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      const workspace = await memoryWorkspace();
      const reader = workspace.get(newReader)();
      const found = await reader.events(workspace.get(events), {
        limit: options.all ? undefined : options.limit + 1,
        where: ({ action, author }) =>
          (!options.compactions || action === "compaction") &&
          (!options.author || author.toLowerCase() === options.author.toLowerCase()),
        withGone: true,
      });
      reader.problems.forEach(warn);
      const shown = options.all ? found : found.slice(0, options.limit);
      const rows = shown.map(({ time, author, machine, action, text, gone }) => [
        toMinute(time),
        `${author}@${machine}`,
        action,
        gone ? `${text} (since deleted or changed)` : text,
      ]);
      output(options, { events: shown }, () => columns(rows) || "Nothing has been logged yet.");
      if (shown.length < found.length) warn("There are older events. --all shows them.");
    });
}
