import { conflicts } from "@cpr-memory/core/features/correct";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { describeConflict } from "../dialogs/conflict-output.ts";
import { output, warn } from "../terminal/output.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr conflicts")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const { conflicts: open, problems } = await (await memoryWorkspace()).get(conflicts).list();
      const advice = `Keep one with: cpr resolve ${open.length > 1 ? "ID" : open[0]?.id} --keep NUMBER`;
      output(options, { conflicts: open }, () =>
        open.length > 0 ? [...open.map(describeConflict), advice].join("\n\n") : "No conflicts.",
      );
      for (const problem of problems) warn(problem);
      if (problems.length > 0) process.exitCode = 1;
    });
}
