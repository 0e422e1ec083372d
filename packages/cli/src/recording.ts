import {
  type Corrected,
  type Corrector,
  correctedReply,
  corrector,
  recordedRemarks,
} from "@cpr-memory/core/features/correct";
import { oneLine, shorten, UsageError } from "@cpr-memory/core/kit";
import { type Recorded, type Recorder, recorder } from "@cpr-memory/core/workspace";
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
  const stored = `${changed ? verb : "Already"} in ${path} (${id}): ${shorten(oneLine(text), 100)}`;
  output(options, recorded, () => [stored, ...recordedRemarks(recorded, (old) => `run: cpr forget ${old}`)].join("\n"));
}

/** Runs one recording in the current project and says what was stored where. */
export async function record(
  options: { json?: boolean },
  verb: string,
  work: (recorder: Recorder) => Promise<Recorded>,
): Promise<void> {
  reportRecorded(options, verb, await work((await memoryWorkspace()).get(recorder)));
}

/** The same for a correction, whose reply says how to undo it. */
export async function correct(
  options: { json?: boolean },
  verb: string,
  work: (corrector: Corrector) => Promise<Corrected>,
): Promise<void> {
  output(options, await work((await memoryWorkspace()).get(corrector)), (corrected) => correctedReply(verb, corrected));
}
