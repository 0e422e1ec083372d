import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withLock } from "../../../packages/core/src/base/files/lock.ts";
import { REPO, runProcess } from "../sandbox.ts";

/** One version of a client, from its makers' npm package. */
export interface Pinned {
  name: string;
  package: string;
  version: string;
  /** The path of its program from `node_modules`. A `*` stands for the names in a folder, such as a platform's. */
  program: string;
}

export const CLAUDE_CODE: Pinned = {
  name: "claude-code",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: "@anthropic-ai/*/claude",
};

export const CODEX: Pinned = {
  name: "codex",
  package: "@openai/codex",
  version: "0.177.3",
  program: "@openai/*/vendor/*/bin/codex",
};

export const OPENCODE: Pinned = {
  name: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
  program: "*/bin/opencode",
};

export const GEMINI: Pinned = {
  name: "gemini-cli",
  package: "@google/gemini-cli",
  version: "0.72.0",
  program: "@google/gemini-cli/bundle/gemini.js",
};

export const CLIENTS = [CLAUDE_CODE, CODEX, OPENCODE, GEMINI];

function programIn(folder: string, { program }: Pinned) {
  const below = (paths: string[], name: string) =>
    paths
      .flatMap((path) => (name === "*" ? readdirSync(path) : [name]).map((each) => join(path, each)))
      .filter(existsSync);
  return ["node_modules", ...program.split("/")].reduce(below, [folder]).sort((a, b) => a.length - b.length)[0];
}

/** The project's own copy of a client, fetched at the first call. Any other copy on the machine is never run. */
export async function installClient(client: Pinned) {
  const folder = join(REPO, ".cache", `${client.name}-${client.version}`);
  const install = async () => {
    if (programIn(folder, client)) return;
    const partial = `${folder}.partial`;
    for (const each of [folder, partial]) rmSync(each, { recursive: true, force: true });
    const spec = `${client.package}@${client.version}`;
    const args = ["install", "--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", spec];
    const { stderr } = await runProcess("npm", args, { env: process.env, cwd: REPO });
    if (!programIn(partial, client)) throw new Error(`npm did not install ${spec}.\n${stderr}`);
    renameSync(partial, folder);
  };
  if (!programIn(folder, client)) await withLock(`${folder}.lock`, install, 600_000);
  return programIn(folder, client);
}

export function shout(message: string) {
  process.stderr.write(`\n${"!".repeat(100)}\n${message}\n${"!".repeat(100)}\n`);
}

/** If the client cannot be fetched, CI fails. Anywhere else this says so and gives undefined. */
export function clientOrSkip(client: Pinned) {
  return installClient(client).catch((error) => {
    if (process.env.CI) throw error;
    shout(`SKIPPED: this file's tests with the real ${client.name} client. ${error.message}`);
    return undefined;
  });
}
