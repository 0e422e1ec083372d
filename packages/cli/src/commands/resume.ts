import { fullBrief } from "@cpr-memory/core/app/brief";
import type { View } from "@cpr-memory/core/features/brief";
import { MAX_SESSIONS, MIN_BUDGET, UsageError } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { output } from "../terminal/output.ts";

type Options = Partial<Record<View | "full" | "json", boolean>> & { budget?: number; session?: string };

const VIEWS: View[] = ["todos", "decisions", "notes"];

/** A leading number is the count of sessions, and the other words are the topic. */
function parseWords(words: string[]): { sessions?: number; topic: string } {
  const [first, ...rest] = words.flatMap((word) => word.split(/\s+/)).filter(Boolean);
  if (!first || !/^\d+$/.test(first)) return { topic: words.join(" ").trim() };
  if (Number(first) > MAX_SESSIONS)
    throw new UsageError(`At most ${MAX_SESSIONS} sessions can be listed, not ${first}.`);
  return { sessions: Number(first), topic: rest.join(" ") };
}

export default function define(command: Command): void {
  withExamples(command, "cpr resume", "cpr resume 5 token refresh", "cpr resume --todos", "cpr resume --session 3f2a")
    .usage("[options] [N] [topic]")
    .argument("[words...]", "how many sessions to list (default: resume.sessions), then a topic to find sessions about")
    .option("--budget <tokens>", "the most tokens it may take (default: resume.budget)", wholeNumber(MIN_BUDGET))
    .option("--session <id>", "one session's state, to go on with its work; the start of its id will do")
    .option("--full", "everything that is live, uncut")
    .option("--todos", "only the open tasks")
    .option("--decisions", "only the decisions in force")
    .option("--notes", "only the notes and the scratchpad")
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      const { budget, full, session } = options;
      const views = VIEWS.filter((view) => options[view]);
      const brief = await (await memoryWorkspace())
        .get(fullBrief)
        .compose({ ...parseWords(words), budget, full, views, session, cwd: process.cwd() });
      const text =
        brief.shown.length + brief.omitted.length > 0 ? brief.text : `${brief.text}\nNothing is recorded yet.`;
      output(options, { text, omitted: brief.omitted }, () => text);
    });
}
