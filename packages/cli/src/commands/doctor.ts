import { type Check, checkUnopened, doctor } from "@cpr-memory/core/app/doctor";
import type { Command } from "commander";
import { builtInAgents } from "../agents.ts";
import { open } from "../built-in-plugins.ts";
import { withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output } from "../terminal/output.ts";

function rows({ name, problems }: Check): string[][] {
  return problems.length === 0 ? [["ok", name]] : problems.map(({ level, message }) => [level, name, message]);
}

export default function define(command: Command): void {
  withExamples(command, "cpr doctor", "cpr doctor --json")
    .addHelpText("after", "\nIt changes nothing, and exits with 1 if it finds an error. Warnings alone give 0.")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const checks = await open(process.cwd(), process.env).then(
        (workspace) => workspace.get(doctor).check(),
        (cause) => checkUnopened(cause, builtInAgents(), process.cwd()),
      );
      const ok = checks.every(({ problems }) => problems.every(({ level }) => level !== "error"));
      output(options, { ok, checks }, () => columns(checks.flatMap(rows)));
      if (!ok) process.exitCode = 1;
    });
}
