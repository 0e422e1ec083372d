import { dirname, join } from "node:path";
import type { AgentSetup, Environment, RenewOptions } from "@cpr-memory/core";
import {
  type Checkout,
  error,
  type FileChange,
  gitExclude,
  gone,
  type Inspection,
  isChange,
  type Launcher,
  notInSubmodules,
  notInWorktree,
  otherCheckouts,
  ownFileChanges,
  ownSubmodules,
  type Problem,
  type Project,
  type SetupPlan,
  type SetupTarget,
  warning,
} from "@cpr-memory/core/kit";
import { configDir, isOn } from "../paths.ts";
import { EXTRAS, filesIn, installedLauncher, PLUGIN } from "./files.ts";

const FOLDER = ".opencode";

const folderOf = ({ checkout, root }: Project): string => join(checkout?.root ?? root, FOLDER);

/** The client looks no further up than the worktree or submodule that it is in, so each gets a copy. */
function foldersOf({ scope, project }: SetupTarget, env: Environment): string[] {
  if (scope === "user" || !project) return [configDir(env)];
  return [folderOf(project), ...otherCheckouts(project).map(({ root }) => join(root, FOLDER))];
}

function isCurrent(folder: string, launcher: Launcher): boolean {
  return filesIn(folder, launcher).every(({ foreign, present, text }) => foreign || present === text);
}

/** With no launcher, the plan takes cpr out. */
function plan(target: SetupTarget, launcher: Launcher | undefined, env: Environment): SetupPlan {
  const wanted = launcher !== undefined;
  const changes: FileChange[] = [];
  const remarks: string[] = [];
  for (const folder of foldersOf(target, env)) {
    for (const { executable, ...file } of filesIn(folder, launcher ?? ["cpr"])) {
      changes.push(...ownFileChanges([file], wanted, dirname(folder)).map((change) => ({ ...change, executable })));
      if (file.foreign && wanted) remarks.push(`${file.path} is yours, and stays.`);
    }
  }
  const own = target.scope === "project" ? target.project : undefined;
  for (const checkout of own?.checkout ? [own.checkout, ...ownSubmodules(own)] : []) {
    changes.push(gitExclude(checkout, [`/${FOLDER}/${PLUGIN}`, `/${FOLDER}/${EXTRAS}`], wanted));
  }
  return { changes: changes.filter(isChange), remarks };
}

function install(target: SetupTarget, launcher: Launcher, env: Environment): SetupPlan {
  // After `--global`, a project needs no files of its own.
  const covered =
    target.project &&
    !installedLauncher(folderOf(target.project)) &&
    isCurrent(configDir(env), launcher) &&
    installedLauncher(configDir(env));
  return plan(covered ? { ...target, scope: "user" } : target, launcher, env);
}

/** Only the copies that are there, and of those only the files that are. */
function renew(target: SetupTarget, { launcher, isThisCpr }: RenewOptions, env: Environment): SetupPlan | undefined {
  const folders = foldersOf(target, env).filter((folder) => isThisCpr(installedLauncher(folder) ?? []));
  const changes = folders.flatMap((folder) => {
    const outdated = filesIn(folder, launcher).filter(({ present, text }) => present !== undefined && present !== text);
    return ownFileChanges(outdated, true, dirname(folder));
  });
  return folders.length > 0 ? { changes, remarks: [] } : undefined;
}

function inspect(project: Project, env: Environment): Inspection {
  const scopes = [
    { scope: "project", folder: folderOf(project), mend: "cpr init" } as const,
    { scope: "user", folder: configDir(env), mend: "cpr init --global" } as const,
  ];
  const hooks: Inspection["hooks"] = [];
  const problems: Problem[] = [];
  for (const { scope, folder, mend } of scopes) {
    const launcher = installedLauncher(folder);
    if (!launcher) continue;
    hooks.push(scope);
    const moved = gone(`${join(folder, PLUGIN)} runs`, [[...launcher]], mend);
    problems.push(...moved);
    if (moved.length === 0 && !isCurrent(folder, launcher)) {
      problems.push(
        warning(`cpr's files in ${dirname(join(folder, PLUGIN))} are missing or out of date. Run \`${mend}\`.`),
      );
    }
  }
  const hasPlugin = ({ root }: Checkout): boolean => installedLauncher(join(root, FOLDER)) !== undefined;
  if (hooks.length === 0 && otherCheckouts(project).some(hasPlugin)) {
    return { hooks: ["project"], problems: [notInWorktree("OpenCode", "opencode")] };
  }
  if (hooks.join() === "project") problems.push(...notInSubmodules("OpenCode", "opencode", project, hasPlugin));
  const switches = ["OPENCODE_PURE", ...(hooks.includes("user") ? [] : ["OPENCODE_DISABLE_PROJECT_CONFIG"])];
  const off = switches.find((name) => isOn(env[name]));
  if (hooks.length === 0) {
    problems.push(error("OpenCode's plugin is not installed, so its sessions get no brief. Run `cpr init`."));
  } else if (off) problems.push(error(`${off} keeps OpenCode from loading cpr's plugin. Unset it.`));
  return { hooks, problems };
}

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, { launcher }) => install(target, launcher, env),
    uninstall: (target) => plan(target, undefined, env),
    renew: (target, options) => renew(target, options, env),
    inspect: (project) => inspect(project, env),
  };
}
