import { remover } from "@cpr-memory/core/app/sync";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { output, warn } from "../terminal/output.ts";

async function remove(paths: string[], options: { json?: boolean }): Promise<void> {
  const deleted = await (await memoryWorkspace()).get(remover).remove(paths, warn);
  output(options, { deleted }, () =>
    deleted.map((path) => `Deleted ${path}. \`cpr restore ${path}\` brings it back.`).join("\n"),
  );
}

export default function define(command: Command): void {
  withExamples(command, "cpr rm topics/old-api.md")
    .argument("<path...>", "memory files")
    .option("--json", "print JSON")
    .action(remove);
}
