import { memoryFolder } from "@cpr-memory/core/features/setup";
import { CprError } from "@cpr-memory/core/kit";
import { project, settings } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { open } from "../built-in-plugins.ts";
import { withExamples } from "../command.ts";
import { describeTerms } from "../dialogs/setup-output.ts";
import { output } from "../terminal/output.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr config && cpr trust")
    .option("-y, --yes", "accepted for scripts: running this command is the approval")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const workspace = await open(process.cwd(), process.env);
      const { root, mainRoot, configFile } = workspace.get(project);
      if (!configFile) throw new CprError(`${root} has no .cprrc to approve. Run \`cpr init\` there.`);
      await workspace.get(memoryFolder).approve();
      const terms = workspace.get(settings);
      const approved = {
        root: mainRoot,
        project: terms.project ?? null,
        remote: terms.remote ?? null,
        plugins: terms.plugins,
      };
      output(options, approved, () => `Approved ${mainRoot}, until one of these changes:\n${describeTerms(terms)}`);
    });
}
