import type { DecisionDetails } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { collect, withExamples } from "../command.ts";
import { record, TEXT_HELP, textOf } from "../recording.ts";

export default function define(command: Command): void {
  withExamples(
    command,
    'cpr decide "Sign tokens with RS256" --why "Keys rotate without a redeploy" --alternatives HS256',
    'cpr decide "Sign tokens with ES256" --supersedes RS256',
  )
    .argument("<title...>", TEXT_HELP)
    .option("--why <text>", "the rationale")
    .option("--rationale <text>", "the same as --why")
    .option("--alternatives <text>", "what else was considered")
    .option("--impact <text>", "what it affects")
    .option("--consequences <text>", "what follows from it, good and bad")
    .option("--tags <text>", "words to find it by")
    .option("--supersedes <decision>", "the id or title of a decision that it replaces (may be repeated)", collect)
    .option("--json", "print JSON")
    .action(
      async (
        words: string[],
        { json, rationale, ...details }: DecisionDetails & { json?: boolean; rationale?: string },
      ) => {
        const title = await textOf(words);
        await record({ json }, "Decided", (recorder) => recorder.decide(title, { why: rationale, ...details }));
      },
    );
}
