import { dirname, join } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  addHooks,
  addServer,
  git,
  gitExclude,
  hookEntries,
  type Launcher,
  ownFileChanges,
  readJson,
  removeHooks,
  removeServer,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
} from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";
import { commandFiles, untracked } from "./commands.ts";
import { HOOKS, SERVER_FIELDS, SERVERS } from "./entries.ts";

/** Installs cpr, or takes it out if there is no `launcher`. */
function plan(
  { scope, project, receiptsDir }: SetupTarget,
  launcher: Launcher | undefined,
  env: Environment,
): SetupPlan {
  const own = scope === "project" ? project : undefined;
  const folder = own ? join(own.root, ".gemini") : configDir(env);
  const path = join(folder, "settings.json");
  const settings = new SettingsFile(path, receiptsDir);
  const files = commandFiles(folder, launcher ?? ["cpr"]);
  const remarks: string[] = [];
  if (launcher) {
    addHooks(settings, HOOKS, launcher);
    addServer(settings, SERVERS, launcher, SERVER_FIELDS);
    for (const file of files) if (file.foreign) remarks.push(`${file.path} is yours, and stays.`);
    if (own && git(own.root, ["ls-files", "--", path])) {
      const instead = "To keep it as it was, run `cpr uninstall`, then `cpr init --global`.";
      remarks.push(`Git tracks ${path}, and cpr's entries hold paths of this machine. Do not commit them. ${instead}`);
    }
  } else {
    removeHooks(settings, HOOKS);
    removeServer(settings, SERVERS);
  }
  const within = dirname(folder);
  const changes = [
    ...settings.changes({ about: "hooks, and the MCP server", within }),
    ...ownFileChanges(files, launcher !== undefined, within),
    ...(own?.checkout ? [gitExclude(own.checkout, untracked(own.checkout.root, folder), launcher !== undefined)] : []),
  ];
  return { changes: changes.filter(({ before, after }) => before !== after), remarks };
}

export function planInstall(target: SetupTarget, launcher: Launcher, env: Environment): SetupPlan {
  const hasHooks = (folder: string): boolean => hookEntries(readJson(join(folder, "settings.json")), HOOKS).length > 0;
  if (target.project && !hasHooks(join(target.project.root, ".gemini")) && hasHooks(configDir(env))) {
    // After `--global`, a project needs no files of its own.
    const everywhere = plan({ ...target, scope: "user" }, launcher, env);
    if (everywhere.changes.length === 0) return everywhere;
  }
  return plan(target, launcher, env);
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  return plan(target, undefined, env);
}
