import { type ImportResult, imports } from "@cpr-memory/core/features/transfer";
import { counted } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output, warn } from "../terminal/output.ts";

function describe({ imported }: ImportResult, dryRun: boolean | undefined): string {
  if (imported.length === 0) return "There is nothing new to import.";
  const rows = imported.map(({ source, path, entries, tasks, decisions, plain }) => {
    const understood = /\/TODO\.md$/.test(path)
      ? counted(tasks, "task")
      : /\/DECISIONS\.log$/.test(path) && counted(decisions, "decision");
    const rest = plain > 0 ? `, and ${counted(plain, "passage")} kept as plain text` : "";
    return [`  ${source}`, `→ ${path}`, understood ? understood + rest : counted(entries, "entry", "entries")];
  });
  return `${dryRun ? "This would be imported" : "Imported"}:\n${columns(rows)}`;
}

export default function define(command: Command): void {
  withExamples(command, "cpr import CC-Session-Logs", "cpr import .ai --dry-run", "cpr import backup.json")
    .argument("[path]", "an earlier system's folder or file, or an export; with none, whatever this project has")
    .option("--dry-run", "show where each file would go, and change nothing")
    .option("-y, --yes", "accepted for scripts: import asks nothing")
    .option("--json", "print JSON")
    .action(async (path: string | undefined, options: { dryRun?: boolean; json?: boolean }) => {
      const earlier = (await memoryWorkspace()).get(imports);
      const { found, remarks } = path ? { found: [{ path }], remarks: [] } : await earlier.find();
      for (const remark of remarks) warn(remark);
      const result: ImportResult = { imported: [], skipped: [] };
      for (const source of found) {
        const { imported, skipped } = await earlier.from(source.path, options.dryRun);
        result.imported = result.imported.concat(imported);
        result.skipped = result.skipped.concat(skipped);
      }
      for (const message of result.skipped) warn(`Skipped: ${message}`);
      output(options, result, () => describe(result, options.dryRun));
    });
}
