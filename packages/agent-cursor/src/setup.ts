import { dirname, join } from "node:path";
import type { AgentSetup, Environment } from "@cpr-memory/core";
import {
  addServer,
  error,
  git,
  gitExclude,
  gone,
  type Inspection,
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

/** Installs cpr, or takes it out if there is no `launcher`. */
function plan(target: SetupTarget, launcher: Launcher | undefined, env: Environment): SetupPlan {
  const { scope, project, receiptsDir } = target;
  const forUser = (): SetupPlan["changes"] => serverChanges(userFile(env), receiptsDir, launcher);
  if (scope === "user" || !project) {
    const remark = `Cursor reads rule files only from a project. \`${MEND}\` writes the one that calls resume.`;
    return { changes: forUser(), remarks: launcher ? [remark] : [] };
  }

  const { root, checkout } = project;
  const [path, rule, wanted] = [projectFile(project), ruleIn(root), launcher !== undefined];
  // After `--global`, a project needs only the rule.
  const served = wanted && !launcherAt(path) && launcherAt(userFile(env)) && forUser().length === 0;
  const server = served ? [] : serverChanges(path, receiptsDir, launcher);
  const remarks = wanted && rule.foreign ? [`${rule.path} is yours, and stays.`] : [];
  if (wanted && server.length > 0 && git(root, ["ls-files", "--", path])) {
    const instead = `To keep it as it was, run \`cpr uninstall --agent cursor\`, \`${MEND} --global\` and \`${MEND}\`.`;
    remarks.push(`Git tracks ${path}, and cpr's entry is for this machine. Do not commit it. ${instead}`);
  }
  const untracked = (top: string): string[] => [path, rule.path].map((each) => `/${pathFrom(top, each)}`);
  const changes = [
    ...server,
    ...ownFileChanges([rule], wanted, root),
    ...(checkout ? [gitExclude(checkout, untracked(checkout.root), wanted)] : []),
  ];
  return { changes: changes.filter(({ before, after }) => before !== after), remarks };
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
    install: (target, { launcher }) => plan(target, launcher, env),
    uninstall: (target) => plan(target, undefined, env),
    inspect: (project) => inspect(project, env),
    consents: () => [
      { step: `Turn on the MCP server "${SERVER}" in Cursor's settings, if it is off.`, given: undefined },
    ],
  };
}
