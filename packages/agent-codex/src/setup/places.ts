import { dirname, join } from "node:path";
import type { Environment, SetupTarget } from "@cpr-memory/core";
import {
  type Checkout,
  Dependents,
  type HookEntry,
  type HookSet,
  hookEntries,
  isTopOf,
  type Project,
  readJson,
  readText,
  realPath,
} from "@cpr-memory/core/kit";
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

function placeAt(top: string, hooksTop: string): Place {
  const folder = join(top, ".codex");
  const hooks = join(hooksTop, ".codex", "hooks.json");
  return { scope: "project", folder, config: join(folder, "config.toml"), hooks, mend: "cpr init" };
}

/**
 * A linked worktree gets the hooks of the folder that holds its repository, be that bare, but only if it has a `.codex/`
 * of its own, and nothing else. Where the repository lies apart, each worktree has its own hooks, as each submodule has.
 */
export function placeIn({ root, commonDir, linked }: Checkout): Place {
  return placeAt(root, linked && isTopOf(commonDir, dirname(commonDir)) ? dirname(commonDir) : root);
}

export function projectPlace({ root, checkout }: Project): Place {
  return checkout ? placeIn(checkout) : placeAt(root, root);
}

export function placeOf({ scope, project }: SetupTarget, env: Environment): Place {
  return scope === "project" && project ? projectPlace(project) : userPlace(env);
}

/** A file that cpr never wrote to may be in any state. */
export function hasHooks({ hooks }: Place): boolean {
  return Boolean(readText(hooks)?.includes("hook codex"));
}

export const dependentsIn = (receiptsDir: string): Dependents => new Dependents(receiptsDir, "codex");

/** Whether `cpr init --global` set the client up, skills and all. */
export function isGlobal(receiptsDir: string, env: Environment): boolean {
  return hooksAt(userPlace(env)).length > 0 && !dependentsIn(receiptsDir).any;
}

export function hooksAt(place: Place): HookEntry[] {
  return hookEntries(readJson(place.hooks), hooksFor(place));
}
