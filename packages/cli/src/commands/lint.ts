import { type LintReport, projectLint } from "@cpr-memory/core/features/lint";
import { counted } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { output } from "../terminal/output.ts";

function describe({ files, errors, warnings, findings }: LintReport): string {
  const lines = findings.map(
    ({ path, line, severity, message, rule }) => `${path}:${line}: ${severity}: ${message} [${rule}]`,
  );
  return [
    ...lines,
    `${counted(errors, "error")} and ${counted(warnings, "warning")} in ${counted(files, "file")}.`,
  ].join("\n");
}

export default function define(command: Command): void {
  withExamples(command, "cpr lint", "cpr lint --strict CLAUDE.md .cpr/MEMORY.md")
    .argument("[paths...]", "files or folders (default: the instruction files and memory)")
    .option("--strict", "exit 1 on warnings too")
    .option("--all", "also check captured digests and conversation text")
    .option("--json", "print JSON")
    .action(async (paths: string[], options: { strict?: boolean; all?: boolean; json?: boolean }) => {
      const result = await (await anyWorkspace()).get(projectLint).run(paths, options.all);
      output(options, result, describe);
      if (result.errors > 0 || (options.strict && result.warnings > 0)) process.exitCode = 1;
    });
}
