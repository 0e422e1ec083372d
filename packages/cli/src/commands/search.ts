import { DEFAULT_LIMIT, KINDS, MAX_LIMIT } from "@cpr-memory/core/features/search";
import type { Command } from "commander";
import { wholeNumber, withExamples } from "../command.ts";
import { runSearch } from "../search/run.ts";

function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((each) => each.trim().toLowerCase())];
}

export default function define(command: Command): void {
  withExamples(
    command,
    "cpr search why did we drop Redis",
    `cpr search '"connection reset"' --kind failure,session --since 2w`,
    "cpr search --file src/auth.ts",
    "cpr search -- --force-with-lease",
  )
    .argument("[query...]", 'a question, keywords or "a phrase"; with only filters, the newest are listed')
    .option("-n, --limit <count>", "how many results", wholeNumber(1, MAX_LIMIT), DEFAULT_LIMIT)
    .option("--kind <kinds>", `only these kinds: ${KINDS.join(", ")}`, list)
    .option("--level <levels>", "only L1, L2 or L3", list)
    .option("--author <name>", "only what this person wrote")
    .option("--branch <name>", "only sessions on this branch")
    .option("--since <date>", "from this day: 2026-03-05, 2026-03, yesterday, 7d or 2w")
    .option("--until <date>", "up to and including this day")
    .option("--date <date>", "on this day, or in this month or year")
    .option("--file <path>", "only what mentions this file, or a file in this folder")
    .option("--all-projects", "search every approved project on this machine")
    .option("--wait", "index everything first, even if that takes long")
    .option("--json", "print JSON")
    .action(runSearch);
}
