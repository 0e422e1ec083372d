import { counted } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { collect, withExamples } from "../command.ts";
import { type InitOptions, type InitResult, initialise } from "../dialogs/setup-init.ts";
import { describeChanges, listed } from "../dialogs/setup-output.ts";
import { output, warn } from "../terminal/output.ts";

function describe(
  { root, changes, pulled, captured, imported }: InitResult,
  titles: string[],
  { dryRun }: InitOptions,
): string {
  const where = root ? `in ${root}` : `in your ${listed(titles)} settings`;
  const done = [
    ...describeChanges(changes),
    ...(pulled > 0 ? [`Pulled ${counted(pulled, "file")} of existing memory.`] : []),
    ...(captured > 0 ? [`Captured ${counted(captured, "earlier session")}.`] : []),
    ...imported.map((name) => `Imported ${name}.`),
  ];
  if (done.length === 0) return `cpr is already set up ${where}. Nothing changed.`;
  if (dryRun) return [`Setting cpr up ${where} would make these changes:`, ...done].join("\n");
  return [
    `cpr is set up ${where}.`,
    ...done,
    root
      ? `Start a new ${listed(titles, "disjunction")} session and work as usual. \`cpr resume\` shows the brief that it gets.`
      : "Run `cpr init` in each project that is to have a memory.",
  ].join("\n");
}

export default function define(command: Command): void {
  withExamples(command, "cpr init", "cpr init --yes --statusline", "cpr init --agent claude-code", "cpr init --global")
    .option("-y, --yes", "approve an existing .cprrc, and import an earlier system's memory, without asking")
    .option("--agent <name>", "set up this agent (repeatable; default: each one that you have)", collect)
    .option("--global", "put the hooks in your user settings, for every project that you approve")
    .option("--statusline", "also show cpr's status line, unless you have one of your own")
    .option("--dry-run", "show what would change, and change nothing")
    .option("--json", "print JSON")
    .action(async (options: InitOptions & { json?: boolean }) => {
      const { result, titles, steps } = await initialise(options);
      output(options, result, () => describe(result, titles, options));
      for (const step of steps) warn(`Still to do: ${step}`);
    });
}
