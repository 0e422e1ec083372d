import { purger, sync } from "@cpr-memory/core/app/sync";
import { failuresOf, type Purger, remotes, type SpaceResult, textsToPurge } from "@cpr-memory/core/features/sync";
import { CprError, counted, isGit, UsageError } from "@cpr-memory/core/kit";
import { files } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { catchUp, listed, warnOf } from "../dialogs/sync-output.ts";
import { TEXT_HELP, textOf } from "../recording.ts";
import { requireYes } from "../terminal/ask.ts";
import { output, warn } from "../terminal/output.ts";

interface Options {
  session?: string;
  dryRun?: boolean;
  giveUp?: boolean;
  yes?: boolean;
  json?: boolean;
}

function requireComplete(purges: Purger, results: SpaceResult[]): void {
  const reasons = [...failuresOf(results), ...purges.undone()];
  if (reasons.length === 0) return;
  const next = "Each sync tries again, and `cpr status` shows what is left. `cpr purge --give-up` stops that.";
  throw new CprError([...reasons, next].join("\n"));
}

async function giveUp(options: Options): Promise<void> {
  const left = await (await memoryWorkspace()).get(purger).giveUp();
  output(options, { left }, () => (left.length > 0 ? `Left as it is:\n${listed(left)}` : "No purge is left undone."));
}

async function purge(words: string[], options: Options): Promise<void> {
  const { session, dryRun } = options;
  if (options.giveUp && words.length > 0) throw new UsageError("--give-up takes no text.");
  if (options.giveUp) return giveUp(options);
  if (words.length > 0 === Boolean(session)) throw new UsageError("Give either a text or --session.");
  const texts = session ? [] : textsToPurge(await textOf(words));
  const workspace = await memoryWorkspace();
  const purges = workspace.get(purger);
  const wasUndone = purges.undone().length > 0;
  const unread = dryRun ? [] : failuresOf(await catchUp(workspace.get(sync), { deep: true }));
  const plan = await (session ? purges.planSession(session) : purges.planText(texts));
  const paths = [...plan].flatMap(([space, { found }]) =>
    found.map((path) => workspace.get(files).label({ space, path })),
  );
  if (paths.length === 0) {
    const spaces = dryRun ? [] : await purges.finish();
    requireComplete(purges, spaces);
    if (unread.length > 0)
      throw new CprError("It is not on this machine, but a remote could not be searched. Try again.");
    const absent = session ? `No session is known by ${session}.` : "That text is in no memory file or history.";
    if (!wasUndone) throw new CprError(absent);
    return output(options, { paths, spaces }, () => `The earlier purge is complete. ${absent}`);
  }
  const where = `${counted(paths.length, "file")}, now or in history:\n${listed(paths)}`;
  if (dryRun) return output(options, { paths, spaces: [] }, () => `It would be purged from ${where}`);
  if (!options.yes) warn(`It is in ${where}`);
  const spaces = [...plan.keys()].join(" and ");
  await requireYes(
    `Purge it for good? No earlier version of the ${spaces} memory can be restored afterwards.`,
    options,
  );

  const results = await purges.carryOut(plan);
  const undone = purges.undone();
  const complete = undone.length + failuresOf(results).length === 0;
  output(options, { paths, complete, spaces: results }, () =>
    complete ? `Purged from ${counted(paths.length, "file")} and their history.` : "Purged in part.",
  );
  warnOf(results.map((result) => ({ ...result, problems: result.problems.filter((each) => !undone.includes(each)) })));
  requireComplete(purges, results);
  if (
    workspace
      .get(remotes)
      .routes()
      .some(({ space, url }) => plan.has(space) && isGit(url))
  ) {
    warn("A git host may keep the old objects until it collects its garbage, though no ref reaches them now.");
  }
  warn("Other machines drop it at their next sync. Your agents' own transcripts are not changed.");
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
