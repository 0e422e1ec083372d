import { Installer, type SetupOptions } from "@cpr-memory/core/features/setup";
import { findHome, findProject } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { agentsHere } from "../agents.ts";
import { collect, withExamples } from "../command.ts";
import { describeChanges, listed } from "../dialogs/setup-output.ts";
import { output, warn } from "../terminal/output.ts";

async function uninstall(options: SetupOptions & { json?: boolean }): Promise<void> {
  const project = findProject(process.cwd());
  const installer = new Installer(await agentsHere(), project, findHome(process.env));
  const { changes, withdrawn, remarks, titles } = await installer.uninstall(options);
  for (const remark of remarks) warn(remark);
  const here = options.agent ? `${listed(titles)} in ${project.mainRoot}` : project.mainRoot;
  const where = options.global
    ? `your ${listed(titles, changes.length > 0 ? "conjunction" : "disjunction")} settings`
    : here;
  output(options, { changes, withdrawn }, () => {
    if (changes.length === 0 && !withdrawn) return `cpr is not installed in ${where}. Nothing changed.`;
    return [
      options.dryRun ? `Removing cpr from ${where} would make these changes:` : `cpr is removed from ${where}.`,
      ...describeChanges(changes),
      "The memory in .cpr/ stays, with the .cprrc that names it. `cpr init` takes it up again.",
    ].join("\n");
  });
}

export default function define(command: Command): void {
  withExamples(command, "cpr uninstall", "cpr uninstall --global")
    .option("--agent <name>", "remove cpr from this agent only, and keep the project approved (repeatable)", collect)
    .option("--global", "remove what `cpr init --global` put in your user settings")
    .option("--dry-run", "show what would change, and change nothing")
    .option("-y, --yes", "accepted for scripts: nothing is asked")
    .option("--json", "print JSON")
    .action(uninstall);
}
