import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type SlimOptions, slimmer, slimPlan } from "@cpr-memory/core/app/tokens-slim";
import { CprError } from "@cpr-memory/core/base/errors";
import { isInside, pathFrom, realPath } from "@cpr-memory/core/base/files/paths";
import { git } from "@cpr-memory/core/base/places/git";
import { counted, digits } from "@cpr-memory/core/base/wording";
import type { SlimPlan } from "@cpr-memory/core/features/slim/plan";
import { percentSaved } from "@cpr-memory/core/model/tokens/report";
import { project, settings } from "@cpr-memory/core/workspace/context";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import { type Command, Option } from "commander";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace, collect, withExamples } from "../command.ts";
import { columns, report, warn } from "../terminal/output.ts";
import { ENCODING_HELP, tier } from "../token-formats/options.ts";
import { standIn } from "../token-formats/wording.ts";

interface Options extends SlimOptions {
  write?: boolean;
  undo?: boolean;
  json?: boolean;
}

interface Summary extends Pick<SlimPlan, "path" | "kept" | "keptLines" | "movedOrders" | "tokens"> {
  encoding: string;
  changed: boolean;
  written: boolean;
  topics: { path: string; sections: string[]; tokens: number; pointer: string }[];
  /** In percent: by moving, by shorthand on what stays, and both together. */
  savings: { tiering: number; shorthand: number; total: number };
}

function summaryOf(plan: SlimPlan, encoding: string, write: boolean): Summary {
  const { path, kept, keptLines, movedOrders, tokens } = plan;
  const changed = plan.text !== plan.original;
  const savings = {
    tiering: percentSaved(tokens.before, tokens.afterMoving),
    shorthand: percentSaved(tokens.afterMoving, tokens.after),
    total: percentSaved(tokens.before, tokens.after),
  };
  const topics = plan.topics.map(({ text: _, ...topic }) => topic);
  return { path, encoding, changed, written: changed && write, topics, kept, keptLines, movedOrders, tokens, savings };
}

function describe(summary: Summary): string {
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
  // Outside any project the root is just the current folder, which says nothing about a file further down.
  const isOurs = checkout || configFile ? isInside(root, file) : dirname(file) === resolve(root, ".claude");
  return isOurs ? current : open(dirname(file), process.env);
}

async function run(typed: string, options: Options): Promise<void> {
  const file = realPath(resolve(typed));
  const workspace = await workspaceFor(file);
  const { use } = workspace;
  const { root } = use(project);
  if (options.undo) {
    const undone = await use(slimmer).undo(pathFrom(root, file));
    return report(options, undone, ({ path, removed }) =>
      [`Restored ${path}.`, ...removed.map((topic) => `Removed ${topic}.`)].join("\n"),
    );
  }

  if (options.write) await use(slimmer).recover(pathFrom(root, file));
  const plan = await slimPlan(workspace, file, options);
  const summary = summaryOf(plan, options.encoding ?? use(settings).tokens.encoding, options.write ?? false);
  if (summary.written) await use(slimmer).apply(plan);
  report(options, summary, describe);
  const ignored = plan.topics.length > 0 && git(root, ["check-ignore", "--", ...plan.topics.map(({ path }) => path)]);
  if (ignored)
    warn(
      `git ignores ${ignored.trim().split("\n").join(", ")}, so teammates would not get that text. Change .gitignore or use --dir.`,
    );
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
