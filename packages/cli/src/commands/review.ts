import { type Review, review } from "@cpr-memory/core/app/review";
import { correctedReply } from "@cpr-memory/core/features/correct";
import { oneLine, shorten, UsageError } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { listOf, sharedReply } from "../dialogs/review-output.ts";
import { canAsk } from "../terminal/ask.ts";
import { output, print, printJson } from "../terminal/output.ts";

interface Options {
  keep?: string[];
  share?: string[];
  drop?: string[];
  reword?: string;
  text?: string;
  all?: boolean;
  json?: boolean;
}

/** What was done is printed even if a later answer fails. */
async function answer(
  memory: Review,
  { keep = [], share = [], drop = [], reword, text, json }: Options,
): Promise<void> {
  const reviewed: object[] = [];
  const did = <T extends object>(action: string, result: T, describe: (result: T) => string): void => {
    reviewed.push({ action, ...result });
    if (!json) print(describe(result));
  };
  try {
    for (const id of keep)
      did("keep", await memory.keep(id), (kept) => `Kept ${kept.id}: ${shorten(oneLine(kept.text), 100)}`);
    for (const id of share) did("share", await memory.share(id, text), sharedReply);
    if (reword) did("reword", await memory.reword(reword, text ?? ""), (each) => correctedReply("Reworded", each));
    for (const id of drop) did("drop", await memory.drop(id), (each) => correctedReply("Forgot", each));
  } finally {
    if (json && reviewed.length > 0) printJson({ reviewed });
  }
}

async function run(options: Options): Promise<void> {
  const { keep, share, drop, reword, text, all = false, json } = options;
  if (reword && text === undefined) throw new UsageError("--reword needs the new words in --text.");
  if (text !== undefined && (share?.length ?? 0) + (reword ? 1 : 0) !== 1)
    throw new UsageError("--text goes with one id, of --reword or of --share.");
  const memory = (await memoryWorkspace()).get(review);
  if (keep || share || drop || reword) return answer(memory, options);
  const items = await memory.pending();
  const picks = items.length > 0 && canAsk() && process.stdout.isTTY && !json && !all;
  if (picks) await (await import("../dialogs/review-picker.ts")).pick(memory, items);
  else output(options, { items }, () => listOf(items, all));
}

export default function define(command: Command): void {
  withExamples(command, "cpr review", "cpr review --share k3f9x2 --drop 7hq0ab m2c81d")
    .option("--keep <id...>", "leave these as they are, and do not offer them again")
    .option("--share <id...>", "copy these lessons to the team's files")
    .option("--drop <id...>", "forget these")
    .option("--reword <id>", "give this one the words of --text")
    .option("--text <text>", "the words for --reword, or for one --share")
    .option("--all", "list everything, without the picker")
    .option("--json", "print JSON")
    .action(run);
}
