import { existsSync } from "node:fs";
import { findHome } from "@cpr-memory/core/base/places/home";
import { findProject, type Project } from "@cpr-memory/core/base/places/project";
import {
  agentSetup,
  carryOut,
  describeChanges,
  setupTarget,
  shownChanges,
} from "@cpr-memory/core/features/setup/wiring";
import { approvedProjects, setApproval } from "@cpr-memory/core/workspace/config/approval";
import type { Command } from "commander";
import { withExamples } from "../command.ts";
import { report, warn } from "../terminal/output.ts";

interface Options {
  global?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

/** Projects in one repository share its hooks. */
function neighbourOf({ mainRoot, checkout }: Project, approved: string[]): string | undefined {
  return approved.find((root) => {
    const other = checkout && root !== mainRoot && existsSync(root) ? findProject(root) : undefined;
    return other?.configFile && other.mainRoot === root && other.checkout?.mainRoot === checkout?.mainRoot;
  });
}

async function uninstall(options: Options): Promise<void> {
  const project = findProject(process.cwd());
  const home = findHome(process.env);
  const agent = await agentSetup(process.env);
  const approved = Object.keys(approvedProjects(home));
  const neighbour = options.global ? undefined : neighbourOf(project, approved);
  if (neighbour) warn(`The hooks stay, since ${neighbour} uses them too.`);

  const target = setupTarget(options.global, project, home);
  const plan = neighbour ? undefined : await carryOut(() => agent.uninstall(target), home, options.dryRun);
  // Hooks in the user's settings or from the plugin would otherwise go on saving here.
  const withdrawn = !options.global && approved.includes(project.mainRoot);
  if (withdrawn && !options.dryRun) await setApproval(project, undefined, home);

  const where = options.global ? "your Claude Code settings" : project.mainRoot;
  report(options, { changes: shownChanges(plan?.changes ?? [], project.root), withdrawn }, ({ changes }) => {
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
    .option("--global", "remove what `cpr init --global` put in your user settings")
    .option("--dry-run", "show what would change, and change nothing")
    .option("-y, --yes", "accepted for scripts: nothing is asked")
    .option("--json", "print JSON")
    .action(uninstall);
}
