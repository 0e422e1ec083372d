import type { NoteKind } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { withExamples } from "../command.ts";
import { chosen, record, TEXT_HELP, textOf } from "../recording.ts";

type Options = Partial<Record<NoteKind | "resolve" | "json", boolean>>;

export default function define(command: Command): void {
  withExamples(
    command,
    'cpr note "The gateway clock runs 47 s behind"',
    'cpr note --blocker "No staging database"',
    'cpr note --resolve "staging database"',
  )
    .argument("<text...>", TEXT_HELP)
    .option("--discovery", "something learned (the default)")
    .option("--blocker", "something in the way")
    .option("--next", "a next action")
    .option("--context", "what today's work is about")
    .option("--reference", "a link or a path worth keeping")
    .option("--resolve", "take the blocker or next action with this id or text out of the brief")
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      const kind = chosen(options, ["discovery", "blocker", "next", "context", "reference", "resolve"]);
      const text = await textOf(words);
      if (kind === "resolve") await record(options, "Resolved", (recorder) => recorder.resolveNote(text));
      else await record(options, "Noted", (recorder) => recorder.note(text, kind));
    });
}
