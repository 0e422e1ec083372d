import { sessionSaver } from "@cpr-memory/core/app/save-session";
import { failureProposals } from "@cpr-memory/core/features/knowledge";
import { CHOICES, parseChoices, type WrittenLog } from "@cpr-memory/core/features/team-log";
import type { Command } from "commander";
import { collect, memoryWorkspace, withExamples } from "../command.ts";
import { readStdin } from "../terminal/input.ts";
import { withProposals } from "../terminal/knowledge.ts";
import { output, warn } from "../terminal/output.ts";

interface Options {
  topic?: string;
  note?: string;
  sections?: string[];
  session?: string;
  dryRun?: boolean;
  json?: boolean;
}

const HELP = `
Pass the summary on stdin as Markdown. Quote the here-document's marker, so that the shell expands nothing:

  cpr compress --topic refund-flow <<'CPR_EOF'
  **Outcome:** Refunds work end to end
  **Keywords:** refunds, ledger
  ## Decisions Made
  - Refunds are new ledger rows, because rows are never edited
  ## Failed Attempts
  - Negative charges: the provider rejects them
  CPR_EOF

Other headings: What I Did, Key Learnings, Solutions & Fixes, Files Modified, Setup & Config, Pending Tasks,
Errors & Workarounds, Key Exchanges, Custom Notes, Quick Resume Context. Files, commits, failed commands and open
tasks that the summary leaves out come from the captured session. With empty stdin, all of the log does.
The conversation stays private. A second run adds to the same log.

Sections: ${Object.keys(CHOICES).join(", ")}`;

function describe({ text, path, created, changed, dryRun }: WrittenLog): string {
  const done = dryRun ? "Would share this as" : created ? "Shared this as" : "Shared this in";
  return `${text.trimEnd()}\n\n${changed ? done : "Nothing new for"} ${path}`;
}

export default function define(command: Command): void {
  command
    .option("--topic <name>", "the log's topic (default: from the summary, a commit or the branch)")
    .option("--note <text>", 'a note for "Custom Notes"')
    .option("--sections <names>", "write only these sections, separated by commas", collect)
    .option("--session <id>", "the session (default: the current one, else the latest captured)")
    .option("--dry-run", "show the log and its suggested topic, and share nothing")
    .option("--json", "print JSON")
    .addHelpText("after", HELP);
  withExamples(command, "cpr compress --dry-run", "cpr compress --topic refund-flow < summary.md");
  command.action(async (options: Options) => {
    const names = options.sections?.flatMap((list) => list.split(",")).flatMap((name) => name.trim() || []);
    const sections = names && parseChoices(names);
    const workspace = await memoryWorkspace();
    const log = await workspace.get(sessionSaver).save({ ...options, sections, summary: await readStdin() }, warn);
    const proposals = await workspace.get(failureProposals).list();
    output(options, { ...log, proposals }, () => withProposals(describe(log), proposals));
  });
}
