import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Environment, ServedHooks } from "@cpr-memory/core";
import { type Fields, fields, findProject, readCache, SERVER, text } from "@cpr-memory/core/kit";
import { projectEntry, settingsFiles, stateFile } from "./setup/places.ts";
import { lacksToolHooks } from "./setup/version.ts";

/** A server that takes longer to start is taken for absent, until it does start. */
const PATIENCE_MS = 1500;
/** In place of a pid. Where the hooks cannot be rewritten, only a session's first prompt waits. */
const GIVEN_UP = "none";

/**
 * A server says in a file that it answers a session, and `STANDBY` in entries.ts and the plugin's run.sh read that with
 * a shell's built-ins. It is in the temporary folder, since the plugin's shell cannot tell where the cpr home is.
 */
function signOf(env: Environment, sessionId: string): string | undefined {
  if (process.platform === "win32" || !/^[\w-]+$/.test(sessionId)) return undefined;
  return join(env.TMPDIR || "/tmp", `cpr-${env.CLAUDE_PLUGIN_ROOT ? "plugin" : "server"}-${sessionId}`);
}

/** If it cannot be written, a command answers as well, and the session still hears each thing once. */
function putUp(sign: string, value: number | typeof GIVEN_UP): void {
  try {
    rmSync(sign, { force: true });
    writeFileSync(sign, `${JSON.stringify(value)}\n`, { flag: "wx", mode: 0o600 });
  } catch {}
}

function isLive(sign: string): boolean {
  try {
    return process.kill(Number(readCache(sign)), 0);
  } catch {
    return false;
  }
}

export function servedHooks(env: Environment): ServedHooks {
  const project = findProject(env.CLAUDE_PROJECT_DIR || ".");
  const settings = settingsFiles(project, env);
  const signs = new Set<string>();
  const takeDown = (): void => {
    for (const sign of signs) if (readCache(sign) === process.pid) rmSync(sign, { force: true });
  };

  const answering = (sessionId: string): void => {
    const sign = signOf(env, sessionId);
    if (!sign || readCache(sign) === process.pid) return;
    signs.add(sign);
    putUp(sign, process.pid);
  };

  return {
    answering,

    connected(version) {
      process.on("exit", takeDown);
      for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(0));
      const sessionId = env.CLAUDE_CODE_SESSION_ID;
      if (sessionId && !lacksToolHooks(version)) answering(sessionId);
      // The plugin's hooks are fixed, and its server shows nothing about the one that `cpr init` registers.
      return env.CLAUDE_PLUGIN_ROOT ? undefined : { running: true, version, sessionId };
    },

    variables() {
      const sets = settings.toReversed().map((path) => fields(fields(readCache(path)).env));
      return Object.fromEntries(sets.flatMap(Object.entries).map(([name, value]) => [name, String(value)]));
    },

    isSpare() {
      if (!env.CLAUDE_PLUGIN_ROOT) return false;
      const state = fields(readCache(stateFile(env)));
      const local = projectEntry(project).reduce<Fields>((above, key) => fields(above[key]), state);
      const isOff = [local.disabledMcpServers].flat().includes(SERVER);
      return !isOff && [local, state].some(({ mcpServers }) => text(fields(fields(mcpServers)[SERVER]).command));
    },

    async isMissing(sessionId) {
      const sign = signOf(env, sessionId);
      if (!sign || readCache(sign) === GIVEN_UP) return false;
      for (let waited = 0; waited < PATIENCE_MS && !isLive(sign); waited += 25) await sleep(25);
      if (isLive(sign)) return false;
      putUp(sign, GIVEN_UP);
      return true;
    },
  };
}
