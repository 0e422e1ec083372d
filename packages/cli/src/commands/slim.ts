import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type SlimOptions, type SlimSummary, slimmer, slimPlanner, summaryOf } from "@cpr-memory/core/features/slim";
import { CprError, counted, digits, isInside, pathFrom, realPath } from "@cpr-memory/core/kit";
import { agents, project, settings, type Workspace } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace, collect, withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output, warn } from "../terminal/output.ts";
import { ENCODING_HELP, tier } from "../token-formats/options.ts";
import { standIn } from "../token-formats/wording.ts";

interface Options extends SlimOptions {
  write?: boolean;
  undo?: boolean;
  json?: boolean;
}

function describe(summary: SlimSummary): string {
  const { path, encoding, changed, written, topics, kept, keptLines, movedOrders, tokens, savings } = summary;
  if (!changed)
    return `Nothing to move: no reference section of ${path} (${digits(tokens.before)} tokens) is worth a pointer.`;
  const indented = (title: string, rows: string[][]): string | false =>
    rows.length > 0 && `${title}\n${columns(rows.map((row) => ["", ...row]))}`;
  const staying = kept.map(({ section, reason }) => [section, reason]);
  if (keptLines > 0)
    staying.push([
      `${counted(keptLines, "line")} of the moved sections`,
      "prohibitions, requirements, warnings and imports, with their context",
    ]);
  return [
    indented(
      written ? "Moved:" : "Would move:",
      topics.map((topic) => [topic.path, `${digits(topic.tokens)} tokens`, topic.sections.join(", ")]),
    ),
    ...topics.map((topic) =>
      indented(
        `Orders that ${written ? "moved" : "would move"} to ${topic.path} (--keep HEADING keeps a section loaded):`,
        movedOrders.filter(({ to }) => to === topic.path).map(({ line, text }) => [`line ${line}`, text]),
      ),
    ),
    indented(
      "Pointers:",
      topics.map(({ pointer }) => [pointer]),
    ),
    indented(`Stays in ${path}:`, staying),
    indented(`Always loaded: ${digits(tokens.before)} → ${digits(tokens.after)} tokens, ${savings.total}% fewer`, [
      ["moving", `${savings.tiering}%`],
      ["shorthand", tokens.after < tokens.afterMoving ? `${savings.shorthand}% of what stays` : "none (see --tier)"],
    ]),
    standIn(encoding),
    written
      ? "Commit these files together. --undo restores the original."
      : "Nothing was changed. Add --write to apply this plan.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The project that the file lies in, which need not be the current one. */
async function workspaceFor(file: string): Promise<Workspace> {
  const current = await anyWorkspace();
  const { root, checkout, configFile } = current.get(project);
  if (!existsSync(dirname(file))) throw new CprError(`${file}: no such file.`);
  const { folders } = await current.get(agents).instructions();
  // Outside any project the root is just the current folder, which says nothing about a file further down.
  const isOurs =
    checkout || configFile ? isInside(root, file) : folders.some((folder) => dirname(file) === resolve(root, folder));
  return isOurs ? current : open(dirname(file), process.env);
}

async function run(typed: string, options: Options): Promise<void> {
  const file = realPath(resolve(typed));
  const workspace = await workspaceFor(file);
  const { root } = workspace.get(project);
  if (options.undo) {
    const undone = await workspace.get(slimmer).undo(pathFrom(root, file));
    return output(options, undone, ({ path, removed }) =>
      [`Restored ${path}.`, ...removed.map((topic) => `Removed ${topic}.`)].join("\n"),
    );
  }

  if (options.write) await workspace.get(slimmer).recover(pathFrom(root, file));
  const plan = await workspace.get(slimPlanner).plan(file, options);
  const summary = summaryOf(plan, options.encoding ?? workspace.get(settings).tokens.encoding, options.write ?? false);
  if (summary.written) await workspace.get(slimmer).apply(plan);
  output(options, summary, describe);
  const ignored = workspace.get(slimmer).ignoredByGit(plan);
  if (ignored.length > 0)
    warn(`git ignores ${ignored.join(", ")}, so teammates would not get that text. Change .gitignore or use --dir.`);
}

export default function define(command: Command): void {
  withExamples(
    command,
    "cpr slim CLAUDE.md",
    "cpr slim CLAUDE.md --tier T3 --keep Testing --write",
    "cpr slim CLAUDE.md --undo",
  )
    .argument("<file>", "CLAUDE.md, AGENTS.md or another instruction file")
    .option("--write", "apply the plan, which is otherwise only printed")
    .option("--tier <tier>", "also put what stays into shorthand, T0 to T3", tier)
    .option("--keep <heading>", "leave this section where it is; repeatable", collect)
    .option("--move <heading>", "move this section though it looks like rules or commands; repeatable", collect)
    .option("--dir <folder>", "where topic files go, from the project root (default: slim.dir)")
    .option("--encoding <name>", ENCODING_HELP)
    .addOption(
      new Option("--undo", "restore the original and remove its topic files").conflicts([
        "write",
        "tier",
        "keep",
        "move",
      ]),
    )
    .option("--json", "print JSON")
    .action(run);
}
