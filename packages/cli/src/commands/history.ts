import { existsSync } from "node:fs";
import { versions as savedVersions } from "@cpr-memory/core/app/sync";
import { memoryFile, type ShownVersion } from "@cpr-memory/core/features/sync";
import { toMinute } from "@cpr-memory/core/kit";
import { files } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { listed } from "../dialogs/sync-output.ts";
import { output, warn } from "../terminal/output.ts";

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
      const memory = workspace.get(files);
      const file = path === undefined ? undefined : memoryFile(memory, path);
      const diff = options.diff ?? Boolean(file);
      const found = await workspace.get(savedVersions).list({ file, limit: options.limit + 1, diff }, warn);
      const versions = found.slice(0, options.limit);
      const none =
        file && !existsSync(memory.absolute(file))
          ? `${memory.label(file)} is in neither the memory nor its history. Files outside .cpr/ are left to git.`
          : `${path ?? "The memory"} has no saved version yet. \`cpr sync\` saves one.`;
      output(options, { versions }, () => versions.map((version) => describe(version, diff)).join("\n\n") || none);
      if (found.length > versions.length) warn("There are older versions. Raise --limit to see them.");
    });
}
