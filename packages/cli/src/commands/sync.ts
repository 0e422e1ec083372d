import { sync } from "@cpr-memory/core/app/sync";
import { requireSynced, type SpaceResult } from "@cpr-memory/core/features/sync";
import { type Command, Option } from "commander";
import { anyWorkspace, withExamples } from "../command.ts";
import { describeResults, isClean, warnOf } from "../dialogs/sync-output.ts";
import { ask, canAsk } from "../terminal/ask.ts";
import { output } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

interface Options {
  dryRun?: boolean;
  pull?: boolean;
  news?: boolean;
  repair?: boolean;
  encrypt?: boolean;
  yes?: boolean;
  json?: boolean;
}

export default function define(command: Command): void {
  withExamples(command, "cpr sync", "cpr sync --dry-run", "CPR_TRUST=1 cpr sync --pull")
    .option("--dry-run", "show what would be sent and updated, and change nothing")
    .option("--pull", "only read from the remotes, as in CI")
    .addOption(new Option("--news", "the pull at a session's start").implies({ pull: true }).hideHelp())
    .addOption(new Option("--repair", "check every stored object, and upload what is missing").conflicts("pull"))
    .addOption(new Option("--encrypt", "encrypt what a remote held before it had a key").conflicts("pull"))
    .option("-y, --yes", "confirm edits that drop most of a long file")
    .option("--json", "print JSON")
    .action(async (options: Options) => {
      const workspace = await anyWorkspace();
      const { dryRun, pull, news, repair, encrypt } = options;
      const run = (confirm?: boolean): Promise<SpaceResult[]> =>
        withProgress("Syncing", (onProgress) =>
          workspace.get(sync).all({ dryRun, pull, news, repair, encrypt, confirm, onProgress }),
        );
      let spaces = await run(options.yes);
      const drops = spaces.flatMap(({ held }) => held.filter(({ kind }) => kind === "drop").map(({ path }) => path));
      if (drops.length > 0 && !dryRun && canAsk() && (await ask(`Sync the loss of most of ${drops.join(", ")}?`, {}))) {
        spaces = await run(true);
      }
      output(options, { clean: spaces.every(isClean), spaces }, () => describeResults(spaces, dryRun));
      warnOf(spaces, dryRun);
      requireSynced(spaces);
    });
}
