import { join } from "node:path";
import type { Environment, SetupTarget } from "@cpr-memory/core";
import { type HookEntry, type HookSet, hookEntries, type Project, readJson, realPath } from "@cpr-memory/core/kit";
import { HOOK_EVENTS, SCOPE_VARIABLE } from "../hooks.ts";
import { codexHome } from "../paths.ts";

export function hooksFor({ scope }: Place): HookSet {
  // On Windows the client's shell is PowerShell.
  const windows = process.platform === "win32";
  const variable = windows ? `$env:${SCOPE_VARIABLE}='user'; ` : `${SCOPE_VARIABLE}=user `;
  return {
    agent: "codex",
    events: Object.values(HOOK_EVENTS).map(({ name, matcher, timeout }) => ({ name, matcher, fields: { timeout } })),
    around: [scope === "user" ? variable : "", ""],
  };
}

/** Where one scope's settings are. */
export interface Place {
  scope: SetupTarget["scope"];
  /** Holds `skills/` and `rules/`. */
  folder: string;
  config: string;
  hooks: string;
  /** The command that sets it up. */
  mend: string;
}

export function userPlace(env: Environment): Place {
  const folder = env.CODEX_HOME ? realPath(env.CODEX_HOME) : codexHome(env);
  const [config, hooks] = [join(folder, "config.toml"), join(folder, "hooks.json")];
  return { scope: "user", folder, config, hooks, mend: "cpr init --global" };
}

/** A linked worktree gets the main one's hooks, but only if it has a `.codex/` of its own, and nothing else. */
export function projectPlace({ root, checkout }: Project): Place {
  const folder = join(checkout?.root ?? root, ".codex");
  const hooks = join(checkout?.mainRoot ?? root, ".codex", "hooks.json");
  return { scope: "project", folder, config: join(folder, "config.toml"), hooks, mend: "cpr init" };
}

export function placeOf({ scope, project }: SetupTarget, env: Environment): Place {
  return scope === "project" && project ? projectPlace(project) : userPlace(env);
}

export function hooksAt(place: Place): HookEntry[] {
  return hookEntries(readJson(place.hooks), hooksFor(place));
}
