import { existsSync } from "node:fs";
import { toMinute } from "@cpr-memory/core/base/time";
import { files } from "@cpr-memory/core/workspace/memory/files";
import type { Command } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { historyOf, memoryFile, type ShownVersion } from "../dialogs/sync-history.ts";
import { listed } from "../dialogs/sync-output.ts";
import { report, warn } from "../terminal/output.ts";

interface Options {
  limit: number;
  diff?: boolean;
  json?: boolean;
}

function describe({ version, time, author, machine, kind, changes }: ShownVersion, withDiff: boolean): string {
  const head = `${version}  ${toMinute(time)}  ${author}@${machine}${kind === "merge" ? "  (merge)" : ""}`;
  const lines = changes.map(({ change, path, diff }) => {
    const body = withDiff ? `\n${(diff ?? "(no diff can be shown)").replace(/^/gm, "    ")}` : "";
    return `${change} ${path}${body}`;
  });
  return `${head}\n${listed(lines)}`;
}

export default function define(command: Command): void {
  withExamples(command, "cpr history", "cpr history TODO.md", "cpr history --diff -n 3")
    .addHelpText("after", "\nEach sync that finds changes saves a version. `cpr restore` brings one back.")
    .argument("[path]", "one memory file, also a deleted one")
    .option("-n, --limit <count>", "how many versions, newest first", wholeNumber(1), 20)
    .option("--diff", "show the changed lines (the default for one file)")
    .option("--no-diff", "only name the files")
    .option("--json", "print JSON")
    .action(async (path: string | undefined, options: Options) => {
      const workspace = await memoryWorkspace();
      const file = path === undefined ? undefined : memoryFile(workspace, path);
      const diff = options.diff ?? Boolean(file);
      const found = await historyOf(workspace, { file, limit: options.limit + 1, diff });
      const versions = found.slice(0, options.limit);
      const { use } = workspace;
      const none =
        file && !existsSync(use(files).absolute(file))
          ? `${use(files).label(file)} is in neither the memory nor its history. Files outside .cpr/ are left to git.`
          : `${path ?? "The memory"} has no saved version yet. \`cpr sync\` saves one.`;
      report(options, { versions }, () => versions.map((version) => describe(version, diff)).join("\n\n") || none);
      if (found.length > versions.length) warn("There are older versions. Raise --limit to see them.");
    });
}
