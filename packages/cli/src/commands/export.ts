import { EXPORT_MARK, exporter } from "@cpr-memory/core/features/transfer";
import { counted } from "@cpr-memory/core/kit";
import { outputFiles } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { requireYes } from "../terminal/ask.ts";
import { printJson, warn } from "../terminal/output.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr export -o backup.json", "cpr export --shared > team.json")
    .option("-o, --output <file>", "write it to this file, which only you can read")
    .option("--shared", "leave out your private memory and your profile")
    .option("-y, --yes", "replace an --output file that this command did not write")
    .option("--json", "print JSON, which it always does")
    .action(async (options: { output?: string; shared?: boolean; yes?: boolean }) => {
      const workspace = await memoryWorkspace();
      const output = options.output && workspace.get(outputFiles).outsideMemory(options.output);
      const { exported, remarks, complete } = await workspace.get(exporter).export(options.shared);
      if (output) {
        const text = `${JSON.stringify(exported, null, 2)}\n`;
        await workspace.get(outputFiles).write(output, text, {
          confirm: (question) => requireYes(question, options),
          mode: 0o600,
          mark: EXPORT_MARK,
        });
      } else printJson(exported);
      for (const remark of remarks) warn(remark);
      const own = exported.files.filter(({ space }) => space !== "shared").length;
      warn(
        `Exported ${counted(exported.files.length, "file")}${own ? `, ${own} of them private (--shared leaves those out)` : ""}.`,
      );
      if (!complete) process.exitCode = 1;
    });
}
