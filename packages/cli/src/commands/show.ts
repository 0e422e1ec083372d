import { missingNote, viewer, type Window } from "@cpr-memory/core/features/search";
import { findStamp } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { output, warn } from "../terminal/output.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr show k3f9x2", "cpr show .cpr/NOTES.md:120", "cpr show NOTES.md --line 201 --lines 50")
    .argument("<id-or-path>", "an entry's or a session's id, a path, or PATH:LINE for the lines around that one")
    .option("--line <number>", "start at this line", wholeNumber(1))
    .option("--lines <count>", "how many lines (default: 200, or 40 around a line)", wholeNumber(1))
    .option("--all", "the whole file, however long")
    .option("--json", "print JSON")
    .action(async (target: string, options: Window & { all?: boolean; json?: boolean }) => {
      const window = options.all ? { line: 1, lines: Number.MAX_SAFE_INTEGER } : options;
      const shown = await (await memoryWorkspace()).get(viewer).show(target, window, process.cwd());
      output(options, shown, ({ text }) => text);
      if (options.json) return;
      const { path, line, endLine, totalLines } = shown;
      const stamped = findStamp(shown.text)?.author;
      if (shown.author && shown.author !== stamped) warn(`As it stands, this is by ${shown.author}.`);
      if (shown.mark) warn("This decision is superseded.");
      if (!shown.id && (line > 1 || endLine < totalLines)) {
        const more = endLine < totalLines ? ` Read on with --line ${endLine + 1}, or see it whole with --all.` : "";
        warn(`Lines ${line}-${endLine} of ${totalLines} in ${path}.${more}`);
      }
      const missing = missingNote(shown);
      if (missing) warn(`${missing}.`);
    });
}
