import { isExpected, messageOf, UsageError } from "@cpr-memory/core/base/errors";
import { currentBranch } from "@cpr-memory/core/base/places/checkout";
import { captureProject, captureSession } from "@cpr-memory/core/features/capture/capture";
import { failureProposals } from "@cpr-memory/core/features/knowledge/wiring-proposals";
import { CHOICES, parseChoices } from "@cpr-memory/core/features/team-log/curated";
import type { WrittenLog } from "@cpr-memory/core/features/team-log/log-writer";
import { logWriter } from "@cpr-memory/core/features/team-log/wiring";
import { shownText } from "@cpr-memory/core/model/documents/shown";
import { environment, project } from "@cpr-memory/core/workspace/context";
import { sessionCatalog } from "@cpr-memory/core/workspace/memory/session-catalog";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import type { Command } from "commander";
import { collect, memoryWorkspace, withExamples } from "../command.ts";
import { readStdin } from "../terminal/input.ts";
import { withProposals } from "../terminal/knowledge.ts";
import { report, warn } from "../terminal/output.ts";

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

/** The one captured session whose id starts like this, or else what was typed. */
function wholeId({ use }: Workspace, typed: string): string {
  const ids = use(sessionCatalog)
    .recent()
    .flatMap(({ sessionId }) => (sessionId?.startsWith(typed) ? sessionId : []));
  return typed.length >= 8 && ids.length === 1 ? (ids[0] ?? typed) : typed;
}

/** A transcript that cannot be read must not cost the agent its summary. */
async function captureFirst(workspace: Workspace, sessionId: string | undefined): Promise<void> {
  try {
    const results = sessionId
      ? [await captureSession(workspace, { agent: "claude-code", sessionId })]
      : await captureProject(workspace);
    for (const problem of results.flatMap((result) => result?.problems ?? [])) warn(problem);
  } catch (error) {
    if (!isExpected(error)) throw error;
    warn(`The session was not captured: ${messageOf(error)}`);
  }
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
    const { use } = workspace;
    const summary = await readStdin();
    const named = options.session && wholeId(workspace, options.session);
    const sessionId = named ?? (use(environment).CLAUDE_CODE_SESSION_ID || undefined);
    await captureFirst(workspace, sessionId);
    if (named !== undefined && !use(sessionCatalog).find(named)) {
      throw new UsageError(`No session "${options.session}" was found in this project. Give its whole id.`);
    }
    const branch = currentBranch(use(project).checkout);
    const log = await use(logWriter).write({ ...options, summary, sessionId, sections, branch });
    const proposals = await failureProposals(workspace);
    // A log that is extended may have been edited by hand.
    const shown = { ...log, topic: await shownText(log.topic), text: await shownText(log.text) };
    report(options, { ...shown, proposals }, () => withProposals(describe(shown), proposals));
  });
}
