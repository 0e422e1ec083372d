import { giveUpPurges } from "@cpr-memory/core/app/sync-purged";
import { CprError, UsageError } from "@cpr-memory/core/base/errors";
import { counted } from "@cpr-memory/core/base/wording";
import { carryOutPurge, finishPurges, planSession, planText, undonePurges } from "@cpr-memory/core/features/sync/purge";
import { textsToPurge } from "@cpr-memory/core/features/sync/purge-plan";
import type { SpaceResult } from "@cpr-memory/core/features/sync/wiring";
import { files } from "@cpr-memory/core/workspace/memory/files";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import { type Command, Option } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { catchUp } from "../dialogs/sync-history.ts";
import { failuresOf, listed, warnOf } from "../dialogs/sync-output.ts";
import { TEXT_HELP, textOf } from "../recording.ts";
import { requireYes } from "../terminal/ask.ts";
import { report, warn } from "../terminal/output.ts";

interface Options {
  session?: string;
  dryRun?: boolean;
  giveUp?: boolean;
  yes?: boolean;
  json?: boolean;
}

function requireComplete(workspace: Workspace, results: SpaceResult[]): void {
  const reasons = [...failuresOf(results), ...undonePurges(workspace)];
  if (reasons.length === 0) return;
  const next = "Each sync tries again, and `cpr status` shows what is left. `cpr purge --give-up` stops that.";
  throw new CprError([...reasons, next].join("\n"));
}

async function giveUp(options: Options): Promise<void> {
  const left = await giveUpPurges(await memoryWorkspace());
  report(options, { left }, () => (left.length > 0 ? `Left as it is:\n${listed(left)}` : "No purge is left undone."));
}

async function purge(words: string[], options: Options): Promise<void> {
  const { session, dryRun } = options;
  if (options.giveUp && words.length > 0) throw new UsageError("--give-up takes no text.");
  if (options.giveUp) return giveUp(options);
  if (words.length > 0 === Boolean(session)) throw new UsageError("Give either a text or --session.");
  const texts = session ? [] : textsToPurge(await textOf(words));
  const workspace = await memoryWorkspace();
  const wasUndone = undonePurges(workspace).length > 0;
  const unread = dryRun ? [] : failuresOf(await catchUp(workspace, { deep: true }));
  const plan = await (session ? planSession(workspace, session) : planText(workspace, texts));
  const paths = [...plan].flatMap(([space, { found }]) =>
    found.map((path) => workspace.get(files).label({ space, path })),
  );
  if (paths.length === 0) {
    const spaces = dryRun ? [] : await finishPurges(workspace);
    requireComplete(workspace, spaces);
    if (unread.length > 0)
      throw new CprError("It is not on this machine, but a remote could not be searched. Try again.");
    const absent = session ? `No session is known by ${session}.` : "That text is in no memory file or history.";
    if (!wasUndone) throw new CprError(absent);
    return report(options, { paths, spaces }, () => `The earlier purge is complete. ${absent}`);
  }
  const where = `${counted(paths.length, "file")}, now or in history:\n${listed(paths)}`;
  if (dryRun) return report(options, { paths, spaces: [] }, () => `It would be purged from ${where}`);
  if (!options.yes) warn(`It is in ${where}`);
  const spaces = [...plan.keys()].join(" and ");
  await requireYes(
    `Purge it for good? No earlier version of the ${spaces} memory can be restored afterwards.`,
    options,
  );

  const results = await carryOutPurge(workspace, plan);
  const undone = undonePurges(workspace);
  const complete = undone.length + failuresOf(results).length === 0;
  report(options, { paths, complete, spaces: results }, () =>
    complete ? `Purged from ${counted(paths.length, "file")} and their history.` : "Purged in part.",
  );
  warnOf(results.map((result) => ({ ...result, problems: result.problems.filter((each) => !undone.includes(each)) })));
  requireComplete(workspace, results);
  warn("Other machines drop it at their next sync. Claude Code's own transcripts are not changed.");
}

export default function define(command: Command): void {
  withExamples(
    command,
    'cpr purge "Project Nightjar"',
    "cpr purge - --yes < leaked.txt",
    "cpr purge --session 5f0c2a9e",
  )
    .argument("[text...]", `${TEXT_HELP}; letter case does not matter`)
    .option("--session <id>", "a session instead, by its id or its log's path")
    .option("--dry-run", "show where it is, and change nothing")
    .addOption(
      new Option("--give-up", "stop retrying what earlier purges left undone").conflicts(["session", "dryRun"]),
    )
    .option("-y, --yes", "do not ask")
    .option("--json", "print JSON")
    .action(purge);
}
