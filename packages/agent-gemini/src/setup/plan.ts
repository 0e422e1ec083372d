import { dirname, join } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  addHooks,
  addServer,
  git,
  gitExclude,
  type Launcher,
  ownFileChanges,
  ownSubmodules,
  type Project,
  removeHooks,
  removeServer,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
} from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";
import { commandFiles, untracked } from "./commands.ts";
import { HOOKS, SERVER_FIELDS, SERVERS } from "./entries.ts";
import { folderIn, hasHooks, otherFolders } from "./places.ts";

const isTracked = (folder: string): boolean =>
  Boolean(git(dirname(folder), ["ls-files", "--", join(folder, "settings.json")]));

/** Installs cpr in one of the client's folders, or takes it out if there is no `launcher`. */
function planIn(folder: string, receiptsDir: string, launcher: Launcher | undefined): SetupPlan {
  const path = join(folder, "settings.json");
  const settings = new SettingsFile(path, receiptsDir);
  const files = commandFiles(folder, launcher ?? ["cpr"]);
  const remarks: string[] = [];
  if (launcher) {
    addHooks(settings, HOOKS, launcher);
    addServer(settings, SERVERS, launcher, SERVER_FIELDS);
    for (const file of files) if (file.foreign) remarks.push(`${file.path} is yours, and stays.`);
  } else {
    removeHooks(settings, HOOKS);
    removeServer(settings, SERVERS);
  }
  const within = dirname(folder);
  const changes = [
    ...settings.changes({ about: "hooks, and the MCP server", within }),
    ...ownFileChanges(files, launcher !== undefined, within),
  ];
  return { changes, remarks };
}

function planProject(project: Project, receiptsDir: string, launcher: Launcher | undefined): SetupPlan {
  const folder = join(project.root, ".gemini");
  // Nobody would look for a changed file in another worktree before a commit there.
  const others = otherFolders(project).filter((other) => hasHooks(other) || !isTracked(other));
  const plans = [folder, ...others].map((each) => planIn(each, receiptsDir, launcher));
  const excludes = (project.checkout ? [project.checkout, ...ownSubmodules(project)] : []).map((checkout) =>
    gitExclude(checkout, untracked(checkout.root, folderIn(checkout, project)), launcher !== undefined),
  );
  const remarks = plans.flatMap((each) => each.remarks);
  if (launcher && isTracked(folder)) {
    const path = join(folder, "settings.json");
    const instead = "To keep it as it was, run `cpr uninstall`, then `cpr init --global`.";
    remarks.push(`Git tracks ${path}, and cpr's entries hold paths of this machine. Do not commit them. ${instead}`);
  }
  return { changes: [...plans.flatMap(({ changes }) => changes), ...excludes], remarks };
}

function plan(
  { scope, project, receiptsDir }: SetupTarget,
  launcher: Launcher | undefined,
  env: Environment,
): SetupPlan {
  const { changes, remarks } =
    scope === "project" && project
      ? planProject(project, receiptsDir, launcher)
      : planIn(configDir(env), receiptsDir, launcher);
  return { changes: changes.filter(({ before, after }) => before !== after), remarks };
}

export function planInstall(target: SetupTarget, launcher: Launcher, env: Environment): SetupPlan {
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
