import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { memoryReport } from "@cpr-memory/core/app/report";
import { reportPage, sharedOnly } from "@cpr-memory/core/features/report";
import { CprError, UsageError } from "@cpr-memory/core/kit";
import { files, outputFiles, project, type Workspace } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { open } from "../built-in-plugins.ts";
import { memoryWorkspace, withExamples } from "../command.ts";
import { requireYes } from "../terminal/ask.ts";
import { output, warn } from "../terminal/output.ts";

interface Options {
  output?: string;
  private?: boolean;
  yes?: boolean;
  json?: boolean;
}

const PAGE_MARK = /^<!doctype html>.*<title>[^<]*: cpr memory<\/title>/s;

/** By default the page goes where neither git nor sync will pick it up. */
function destination(workspace: Workspace, typed: string | undefined): string {
  if (typed === undefined) return join(workspace.get(project).stateDir, "cache", "report.html");
  if (statSync(typed, { throwIfNoEntry: false })?.isFile() === false) {
    throw new CprError(`${typed} is not a regular file. Give a file's name, or - for standard output.`);
  }
  return workspace.get(outputFiles).outsideMemory(typed);
}

export default function define(command: Command): void {
  withExamples(command, "cpr report", "cpr report -o memory.html", "cpr report --private")
    .option("-o, --output <file>", "where to write it, or - for standard output (default: in .cpr/.state/)")
    .option("--private", "include your private memory: profile, scratchpad, digests and compactions")
    .option("-y, --yes", "replace an --output file that this command did not write")
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      if (options.output === "-" && options.json) throw new UsageError("Give only one of --json and --output -.");
      const workspace = await memoryWorkspace();
      const path = options.output === "-" ? undefined : destination(workspace, options.output);
      // A new workspace, since what the first has made holds the files of all spaces.
      const shown = options.private
        ? workspace
        : (await open(process.cwd(), process.env)).set(files, workspace.get(sharedOnly));
      const contents = await shown.get(memoryReport).contents(Boolean(options.private));
      const page = reportPage(contents);
      for (const problem of contents.problems) warn(`Left out: ${problem}`);
      if (path === undefined) return void process.stdout.write(page);
      const confirm = (question: string): Promise<void> =>
        requireYes(question, { yes: options.yes || options.output === undefined });
      await workspace
        .get(outputFiles)
        .write(path, page, { confirm, mode: options.private ? 0o600 : undefined, mark: PAGE_MARK });
      // A file that was there before keeps its mode.
      if (options.private) chmodSync(path, 0o600);
      output(options, { path, private: contents.withPrivate }, () => path);
    });
}
