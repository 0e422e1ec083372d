import { failureProposals } from "@cpr-memory/core/features/knowledge";
import { SCRATCHPAD_FATES, type TidyOptions, type TidyResult, tidier } from "@cpr-memory/core/features/tidy";
import { counted, shorten } from "@cpr-memory/core/kit";
import { settings } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { withProposals } from "../terminal/knowledge.ts";
import { output, warnOfHeld } from "../terminal/output.ts";

interface Options extends Partial<TidyOptions> {
  dryRun?: boolean;
  json?: boolean;
}

function describe({ moved, shared, dryRun }: TidyResult): string {
  if (moved.length === 0) return "Nothing to tidy.";
  const rows = moved.map(({ title, lines, to }) => [`  ${shorten(title, 60)}`, counted(lines, "line"), to]);
  const sharing = shared ? `\n\n${dryRun ? "Would share" : "Shared"} in NOTES.md:\n\n${shared}` : "";
  return `${dryRun ? "Would archive" : "Archived"}:\n${columns(rows)}${sharing}`;
}

export default function define(command: Command): void {
  withExamples(command, "cpr tidy --dry-run", "cpr tidy --days 14 --scratchpad notes")
    .option("--days <n>", "archive notes older than this (default: tidy.days, 30)", wholeNumber(0))
    .option("--keep-completed <n>", "completed tasks that stay (default: tidy.keepCompleted, 10)", wholeNumber(0))
    .addOption(
      new Option("--scratchpad <where>", "the private archive (default), NOTES.md for the team, or keep it").choices(
        SCRATCHPAD_FATES,
      ),
    )
    .option("--dry-run", "show what would move, and change nothing")
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      const workspace = await memoryWorkspace();
      const result = await workspace
        .get(tidier)
        .tidy({ ...workspace.get(settings).tidy, scratchpad: "archive", ...options }, options.dryRun);
      warnOfHeld(result.held);
      const proposals = await workspace.get(failureProposals).list();
      output(options, { ...result, proposals }, () => withProposals(describe(result), proposals));
    });
}
