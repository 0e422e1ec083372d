import type { Launcher } from "@cpr-memory/core/ports/agent/setup";

/** The client runs hooks in a POSIX shell on every platform: on Windows it is Git's. */
function quoted(word: string): string {
  return /^[\w/.@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandLine(launcher: Launcher, ...args: string[]): string {
  return [...launcher, ...args].map(quoted).join(" ");
}

/** The launcher in a line that `commandLine` made for these arguments. Undefined for anyone else's command. */
export function launcherIn(line: unknown, ...args: string[]): string[] | undefined {
  const ending = ` ${args.join(" ")}`;
  if (typeof line !== "string" || !line.endsWith(ending)) return undefined;
  const words = (line.slice(0, -ending.length).match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|\\(')/g, "$1$2"),
  );
  return words.length === 2 && words[1]?.endsWith("cpr.cjs") ? words : undefined;
}
