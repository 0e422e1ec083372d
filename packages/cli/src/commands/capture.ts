import { capture } from "@cpr-memory/core/features/capture";
import { counted } from "@cpr-memory/core/kit";
import { files } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { print, printJson, warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr capture", "cpr capture ~/Downloads/session.jsonl")
    .argument("[transcripts...]", "files recorded anywhere (default: this project's transcripts)")
    .option("--json", "print JSON")
    .action(async (transcripts: string[], options: { json?: boolean }) => {
      const workspace = await memoryWorkspace();
      const results = await withProgress("Capturing sessions", (onProgress) =>
        transcripts.length > 0
          ? workspace.get(capture).files(transcripts, onProgress)
          : workspace.get(capture).project(onProgress),
      );
      const problems = results.flatMap((result) => result.problems);
      for (const problem of problems) warn(problem);
      const sessions = results
        .filter(({ failed }) => !failed)
        .map(({ sessionId, transcript, log, changed }) => ({
          sessionId,
          transcript,
          path: log ? workspace.get(files).label(log) : null,
          changed,
        }));
      const failed = sessions.length < results.length;
      if (failed) process.exitCode = 1;

      const written = sessions.flatMap(({ path, changed }) => (changed && path ? `  ${path}` : []));
      if (options.json) printJson({ sessions, problems });
      else if (written.length > 0) print([`Captured ${counted(written.length, "session")}:`, ...written].join("\n"));
      else if (!failed) print("Nothing new to capture.");
    });
}
