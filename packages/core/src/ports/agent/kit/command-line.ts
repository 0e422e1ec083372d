import { existsSync } from "node:fs";
import { error, type Launcher, type Problem } from "../setup.ts";

/** For a POSIX shell, which on Windows is Git's. */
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

/** A problem if Node or cpr has moved since these launchers were written. `mend` is the command that rewrites them. */
export function gone(what: string, launchers: (string[] | undefined)[], mend: string): Problem[] {
  const missing = launchers.flatMap((launcher) => launcher ?? []).find((path) => !existsSync(path));
  return missing ? [error(`${what} ${missing}, which no longer exists. Run \`${mend}\`.`)] : [];
}
