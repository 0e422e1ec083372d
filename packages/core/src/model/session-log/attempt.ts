import { oneLine, shorten, withDetails } from "../../base/wording.ts";
import type { FailedAttempt } from "./log.ts";
/** A failed attempt in one line. `suffix` says how it ended, and is to follow even if `text` is cut. */
export function attemptItem({ command, text, error, times, edited, worked }: FailedAttempt): {
  text: string;
  suffix?: string;
  verbatim?: boolean;
} {
  if (!command) return { text: withDetails(text ?? "", { error, worked }) };
  const fix = worked === command ? "passed" : worked && `\`${shorten(oneLine(worked), 160)}\` worked`;
  const files = edited?.length
    ? ` after editing ${edited.slice(0, 4).join(", ")}${edited.length > 4 ? ", …" : ""}`
    : "";
  const failed = `\`${shorten(oneLine(command), 200)}\` failed${times ? ` ${times} times` : ""}${error ? `: ${oneLine(error)}` : ""}`;
  return { text: failed, suffix: fix ? `; then ${fix}${files}` : "", verbatim: true };
}
