import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "@cpr-memory/core/base/files/lock";
import { REPO, runProcess } from "../sandbox.ts";

export const CLIENT_VERSION = "2.1.358";

const FOLDER = join(REPO, ".cache", `claude-code-${CLIENT_VERSION}`);

/** npm installs only this platform's package, and that holds the native program. */
function programIn(folder: string) {
  const scope = join(folder, "node_modules/@anthropic-ai");
  if (!existsSync(scope)) return undefined;
  const candidates = readdirSync(scope).map((name) => join(scope, name, "claude"));
  return candidates.sort((a, b) => a.length - b.length).find((path) => existsSync(path));
}

/** The project's own copy of the client, fetched at the first call. Any other copy on the machine is never run. */
export async function installClient() {
  const install = async () => {
    if (programIn(FOLDER)) return;
    const partial = `${FOLDER}.partial`;
    for (const folder of [FOLDER, partial]) rmSync(folder, { recursive: true, force: true });
    const flags = ["--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund"];
    const args = ["install", ...flags, `@anthropic-ai/claude-code@${CLIENT_VERSION}`];
    const { stderr } = await runProcess("npm", args, { env: process.env, cwd: REPO });
    if (!programIn(partial)) throw new Error(`npm did not install Claude Code ${CLIENT_VERSION}.\n${stderr}`);
    renameSync(partial, FOLDER);
  };
  if (!programIn(FOLDER)) await withLock(`${FOLDER}.lock`, install, 600_000);
  return programIn(FOLDER);
}

/** The words that start a command with no network but loopback. Empty where the machine does not allow that. */
export function isolation() {
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
  const words = ["unshare", process.getuid?.() === 0 ? "-n" : "-rn", "sh", "-c", script, "sh"];
  return spawnSync(words[0], [...words.slice(1), "true"]).status === 0 ? words : [];
}
