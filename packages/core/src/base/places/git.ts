import type { Environment } from "./home.ts";

/** What git prints for `args`, or undefined if it fails or is not installed. */
export function git(cwd: string, args: string[], env?: Environment, input?: string): string | undefined {
  // Every hook loads this file, and few of them start a process.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", args, {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    windowsHide: true,
  });
  return status === 0 ? stdout : undefined;
}
