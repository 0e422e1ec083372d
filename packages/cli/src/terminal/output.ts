import { fstatSync, writeSync } from "node:fs";
import { codeOf, printable } from "@cpr-memory/core/kit";
import type { Held } from "@cpr-memory/core/workspace";

/** Data, on stdout. Terminal escapes in it are dropped. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Node loads its streams and sockets when `process.stdout` is first used, so a pipe or a file is told without it. */
export function isTerminal(stream: "stdout" | "stderr"): boolean {
  return fstatSync(stream === "stdout" ? 1 : 2).isCharacterDevice() && Boolean(process[stream].isTTY);
}

/** All that a quick command prints, as it is. It takes a stream only for a terminal, or a pipe that is full. */
export function printAtOnce(text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0 && !isTerminal("stdout")) rest = rest.subarray(writeSync(1, rest));
  } catch (error) {
    // A reader such as `head` may close the pipe early.
    if (codeOf(error) === "EPIPE") return;
    if (codeOf(error) !== "EAGAIN") throw error;
  }
  if (rest.length > 0)
    process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? 0 : 1)).write(rest);
}

/** JSON.stringify leaves the upper control characters as they are, and a terminal acts on them. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, escaped)}\n`);
}

/** Prints `data` as JSON if the command was given `--json`, else as `describe` words it. */
export function output<T>(options: { json?: boolean }, data: T, describe: (data: T) => string): void {
  if (options.json) printJson(data);
  else print(describe(data));
}

/** An error, a warning or a remark, on stderr. */
export function warn(message: string): void {
  process.stderr.write(`cpr: ${printable(message)}\n`);
}

/** Says what was due for an archive and stayed. */
export function warnOfHeld(held: Held[]): void {
  for (const { path, line, reason } of held) warn(`${path}:${line}: not moved, because ${reason}. Edit it by hand.`);
}
