import { restorer, sync } from "@cpr-memory/core/app/sync";
import { periodOf } from "@cpr-memory/core/features/search";
import { failuresOf, memoryFile, syncBeforeRestoring } from "@cpr-memory/core/features/sync";
import { counted, UsageError } from "@cpr-memory/core/kit";
import { files } from "@cpr-memory/core/workspace";
import { type Command, InvalidArgumentError } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { catchUp, listed } from "../dialogs/sync-output.ts";
import { requireYes } from "../terminal/ask.ts";
import { output, warn } from "../terminal/output.ts";

interface Options {
  at?: Date;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

const VERSION = /^(?:\d+-)?[\da-f]{4,32}$/;

function dayAgo(typed: string): string {
  return /^(?:today|yesterday|\d+[dw])$/i.test(typed) ? periodOf(typed, new Date()).last : typed;
}

/** A day alone means its end, in local time. */
function moment(typed: string): Date {
  const dated = dayAgo(typed.trim());
  const [, day, time = "23:59:59"] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/.exec(dated) ?? [];
  const date = new Date(`${day}T${time.replace(/^(\d\d:\d\d)(?!:)/, "$1:59").replace(" ", "")}`);
  if (Number.isNaN(date.getTime())) throw new InvalidArgumentError('Write it as 2026-03-05 or "2026-03-05 14:20".');
  return date;
}

async function restore(first: string | undefined, second: string | undefined, options: Options): Promise<void> {
  const { at, dryRun } = options;
  const [path, version] = second === undefined && VERSION.test(first ?? "") ? [undefined, first] : [first, second];
  if (version && at) throw new UsageError("Give a version or --at, not both.");
  const workspace = await memoryWorkspace();
  const file = path === undefined ? undefined : memoryFile(workspace.get(files), path);
  const request = { file, version, at };
  const synced = await catchUp(workspace.get(sync), { ...syncBeforeRestoring(request), dryRun });
  const { plan, changes } = await workspace.get(restorer).plan(request, synced);
  const lines = listed(changes.map(({ path, deleted }) => `${deleted ? "delete " : "restore"} ${path}`));

  if (!dryRun && plan.size > 0) {
    if (!file && !options.yes)
      warn(`Going back changes ${counted(changes.length, "file")} on every machine:\n${lines}`);
    if (!file) await requireYes("Restore them? The present state stays in history.", options);
    for (const failure of failuresOf(await workspace.get(restorer).carryOut(plan))) {
      warn(`${failure} It is restored here, and the next sync passes it on.`);
    }
  }
  output(options, { changes }, () =>
    changes.length > 0
      ? `${dryRun ? "Would restore" : "Restored"} ${counted(changes.length, "file")}:\n${lines}`
      : "Nothing differs, so nothing was restored. `cpr history` lists the versions.",
  );
}

export default function define(command: Command): void {
  withExamples(command, "cpr restore TODO.md", "cpr restore TODO.md 41-9f3c2ab", 'cpr restore --at "2026-03-05 14:20"')
    .addHelpText("after", "\nA path alone undoes that file's latest change. With no argument, missing files come back.")
    .argument("[path]", "one memory file; leave it out for the whole memory")
    .argument("[version]", "as `cpr history` shows it")
    .option("--at <time>", "the last version from that day or minute, or from yesterday, 7d or 2w ago", moment)
    .option("--dry-run", "show what would change, and change nothing")
    .option("-y, --yes", "restore the whole memory without asking")
    .option("--json", "print JSON")
    .action(restore);
}
