import { dirname, join } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  addHooks,
  addServer,
  Dependents,
  hookEntries,
  type InstallOptions,
  isChange,
  ownFileChanges,
  removeHooks,
  removeServer,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
  sharedLauncher,
} from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";
import { commandFiles } from "./commands.ts";
import { HOOKS, SERVER_FIELDS, SERVERS } from "./entries.ts";

// All goes in the user's folder. The client reads a project's only if it starts right there, has no settings file for
// it that is one user's alone, and renames a command that both folders hold.

const ABOUT = "hooks, and the MCP server";

export function planInstall(target: SetupTarget, options: InstallOptions, env: Environment): SetupPlan {
  const folder = configDir(env);
  const settings = new SettingsFile(join(folder, "settings.json"), target.receiptsDir);
  const [present] = hookEntries(settings.json, HOOKS);
  const dependents = new Dependents(target.receiptsDir, HOOKS.agent);
  dependents.join(target, present !== undefined);
  const launcher = sharedLauncher(options, present?.launcher);
  addHooks(settings, HOOKS, launcher);
  addServer(settings, SERVERS, launcher, SERVER_FIELDS);
  const files = commandFiles(folder, launcher);
  return {
    changes: [
      ...settings.changes({ about: ABOUT }),
      ...ownFileChanges(files, true, folder),
      dependents.change(),
    ].filter(isChange),
    remarks: files.flatMap(({ path, foreign }) => (foreign ? `${path} is yours, and stays.` : [])),
  };
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  const folder = configDir(env);
  const path = join(folder, "settings.json");
  const dependents = new Dependents(target.receiptsDir, HOOKS.agent);
  const wasDependent = target.project && dependents.has(target.project);
  if (!dependents.leave(target)) {
    const stay = `Gemini CLI's hooks stay in ${path}, since other projects need them. They run in every approved project.`;
    return { changes: [dependents.change()].filter(isChange), remarks: wasDependent ? [stay] : [] };
  }
  const settings = new SettingsFile(path, target.receiptsDir);
  removeHooks(settings, HOOKS);
  removeServer(settings, SERVERS);
  const within = dirname(folder);
  const files = ownFileChanges(commandFiles(folder, ["cpr"]), false, within);
  return {
    changes: [...settings.changes({ about: ABOUT, within }), ...files, dependents.change()].filter(isChange),
    remarks: [],
  };
}
