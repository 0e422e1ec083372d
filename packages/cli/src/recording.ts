import { oneLine, shorten, UsageError } from "@cpr-memory/core/kit";
import type { Recorded, Recorder } from "@cpr-memory/core/workspace";
import { recorder } from "@cpr-memory/core/workspace";
import { memoryWorkspace } from "./command.ts";
import { readStdin } from "./terminal/input.ts";
import { output } from "./terminal/output.ts";

export const TEXT_HELP = "the words, or - to read them from standard input";

export async function textOf(words: string[]): Promise<string> {
  return words.length === 1 && words[0] === "-" ? readStdin() : words.join(" ");
}

/** Which of these switches was given, if any. */
export function chosen<Name extends string>(options: Partial<Record<Name, unknown>>, names: Name[]): Name | undefined {
  const given = names.filter((name) => options[name]);
  if (given.length > 1) throw new UsageError(`Give only one of ${given.map((name) => `--${name}`).join(" and ")}.`);
  return given[0];
}

export function reportRecorded(options: { json?: boolean }, verb: string, recorded: Recorded): void {
  const { id, path, text, changed } = recorded;
  output(options, recorded, () => `${changed ? verb : "Already"} in ${path} (${id}): ${shorten(oneLine(text), 100)}`);
}

/** Runs one recording in the current project and says what was stored where. */
export async function record(
  options: { json?: boolean },
  verb: string,
  work: (recorder: Recorder) => Promise<Recorded>,
): Promise<void> {
  reportRecorded(options, verb, await work((await memoryWorkspace()).get(recorder)));
}
