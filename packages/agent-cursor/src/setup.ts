import { dirname, join } from "node:path";
import type { AgentSetup, Environment } from "@cpr-memory/core";
import {
  addServer,
  Dependents,
  error,
  git,
  gitExclude,
  gone,
  type Inspection,
  type InstallOptions,
  isChange,
  type Launcher,
  ownFileChanges,
  type Project,
  pathFrom,
  readJson,
  removeServer,
  SERVER,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
  serverLauncher,
  sharedLauncher,
  warning,
} from "@cpr-memory/core/kit";
import { configDir } from "./paths.ts";
import { ruleIn } from "./rule.ts";

const SERVERS = ["mcpServers"];
/** Cursor does not say in which folder it starts a server, and fills this in. */
const IN_WORKSPACE = ["--dir", `\${workspaceFolder}`];
const MEND = "cpr init --agent cursor";

const projectFile = ({ root }: Project): string => join(root, ".cursor", "mcp.json");
const userFile = (env: Environment): string => join(configDir(env), "mcp.json");
const launcherAt = (path: string): string[] | undefined => serverLauncher(readJson(path), SERVERS);

function serverChanges(path: string, receiptsDir: string, launcher: Launcher | undefined): SetupPlan["changes"] {
  const file = new SettingsFile(path, receiptsDir);
  if (launcher) addServer(file, SERVERS, launcher, { type: "stdio" }, IN_WORKSPACE);
  else removeServer(file, SERVERS);
  return file.changes({ about: "the MCP server", within: dirname(dirname(path)) });
}

/** The server in the user's file, where it stays for as long as `--global` or any project needs it. */
function forUser(target: SetupTarget, options: InstallOptions | undefined, env: Environment): SetupPlan["changes"] {
  const [path, dependents] = [userFile(env), new Dependents(target.receiptsDir, "cursor")];
  if (options) dependents.join(target, launcherAt(path) !== undefined);
  const server =
    options || dependents.leave(target)
      ? serverChanges(path, target.receiptsDir, options && sharedLauncher(options, launcherAt(path)))
      : [];
  return [...server, dependents.change()].filter(isChange);
}

/** Installs cpr, or takes it out if there are no `options`. */
function plan(target: SetupTarget, options: InstallOptions | undefined, env: Environment): SetupPlan {
  const { scope, project, receiptsDir } = target;
  if (scope === "user" || !project) {
    const remark = `Cursor reads rule files only from a project. \`${MEND}\` writes the one that calls resume.`;
    return { changes: forUser(target, options, env), remarks: options ? [remark] : [] };
  }

  const { root, checkout } = project;
  const [path, rule, wanted] = [projectFile(project), ruleIn(root), options !== undefined];
  const tracked = wanted && Boolean(git(root, ["ls-files", "--", path]));
  // Where the user's file has this server already, a project needs only the rule.
  const served = options && !launcherAt(path) && launcherAt(userFile(env))?.join() === options.launcher.join();
  const server = [
    ...(tracked || served ? [] : serverChanges(path, receiptsDir, options?.launcher)),
    ...(tracked || served || !wanted ? forUser(target, options, env) : []),
  ];
  const remarks = wanted && rule.foreign ? [`${rule.path} is yours, and stays.`] : [];
  if (tracked && launcherAt(path)) {
    remarks.push(`Git tracks ${path}, whose server "${SERVER}" is for one machine and hides yours. Remove that entry.`);
  }
  const untracked = (top: string): string[] => [path, rule.path].map((each) => `/${pathFrom(top, each)}`);
  const changes = [
    ...server,
    ...ownFileChanges([rule], wanted, root),
    ...(checkout ? [gitExclude(checkout, untracked(checkout.root), wanted)] : []),
  ];
  return { changes: changes.filter(isChange), remarks };
}

function inspect(project: Project, env: Environment): Inspection {
  const files = [projectFile(project), userFile(env)].map((path) => readJson(path));
  const [own, user] = files.map((json) => serverLauncher(json, SERVERS));
  const { present, foreign, text, path } = ruleIn(project.root);
  const here = own || (present !== undefined && !foreign);
  const problems = [
    ...gone("Cursor starts the MCP server with", [own], MEND),
    ...gone("Cursor starts the MCP server with", [user], `${MEND} --global`),
  ];
  if (files.every((json) => json.get([...SERVERS, SERVER]) === undefined)) {
    problems.push(error(`The MCP server is not registered with Cursor. Run \`${MEND}\`.`));
  }
  if (here && !foreign && present !== text)
    problems.push(warning(`${path} is missing or out of date. Run \`${MEND}\`.`));
  return { hooks: [...(here ? (["project"] as const) : []), ...(user ? (["user"] as const) : [])], problems };
}

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, options) => plan(target, options, env),
    uninstall: (target) => plan(target, undefined, env),
    inspect: (project) => inspect(project, env),
    consents: () => [
      { step: `Turn on the MCP server "${SERVER}" in Cursor's settings, if it is off.`, given: undefined },
    ],
  };
}
