import type { Launcher } from "../setup.ts";

/** For a POSIX shell, which on Windows is Git's. */
export function quoted(word: string): string {
  return /^[\w/.@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function commandLine(launcher: Launcher, ...args: string[]): string {
  return [...launcher, ...args].map(quoted).join(" ");
}

/** Undoes `commandLine`. */
export function wordsIn(line: string): string[] {
  return (line.match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? []).map((word) => word.replace(/'([^']*)'|\\(')/g, "$1$2"));
}
