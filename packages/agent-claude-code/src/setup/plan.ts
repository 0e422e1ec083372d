import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  AGENT_COMMANDS,
  addHooks,
  addServer,
  type FileChange,
  git,
  gitExclude,
  hookEntries,
  type InstallOptions,
  ownFileChanges,
  readJson,
  removeHooks,
  removeServer,
  SERVER,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
  serverLauncher,
} from "@cpr-memory/core/kit";
import { HOOKS, PLUGIN_SERVER, shellRules, UNTRACKED } from "./entries.ts";
import { type Place, projectEntry, projectPlace, settingsFiles, stateFile, topFolder, userPlace } from "./places.ts";
import { Dependents, whyOutOfReach } from "./reach.ts";
import { slashCommands } from "./slash-commands.ts";
import { addStatusLine, ownStatusLine, removeStatusLine, statusLauncher } from "./status-line.ts";

const ALLOW = ["permissions", "allow"];

const rulesFor = (commands: readonly string[]): string[] => [...shellRules(commands), `mcp__${SERVER}`];

/** The files of one scope, open for editing. */
class Installation {
  readonly place: Place;
  readonly settings: SettingsFile;
  readonly state: SettingsFile;
  readonly dependents: Dependents;
  /** The user's settings, where a project's own do not reach all of it. */
  standIn: SettingsFile | undefined;

  constructor(
    private readonly target: SetupTarget,
    env: Environment,
  ) {
    this.place = target.scope === "project" && target.project ? projectPlace(target.project) : userPlace(env);
    this.settings = new SettingsFile(this.place.settings, target.receiptsDir);
    this.dependents = new Dependents(target);
    this.state = new SettingsFile(stateFile(env), target.receiptsDir);
  }

  changes(installed: boolean): FileChange[] {
    const within = dirname(this.place.folder);
    const checkout = this.target.scope === "project" && this.target.project?.checkout;
    return [
      ...this.settings.changes({ about: "hooks, and permission to read and record memory", within }),
      ...(this.standIn?.changes({ about: "the same, for sessions that start in a subfolder" }) ?? []),
      this.dependents.change(),
      ...ownFileChanges(slashCommands(this.place), installed, within),
      ...this.state.changes({ about: "the MCP server", mode: 0o600 }),
      ...(checkout ? [gitExclude(checkout, UNTRACKED, installed)] : []),
    ].filter(({ before, after }) => before !== after);
  }
}

const hasHooks = (file: SettingsFile): boolean => hookEntries(file.json, HOOKS).length > 0;

function connect(file: SettingsFile, { launcher, allowed }: InstallOptions): void {
  addHooks(file, HOOKS, launcher);
  file.include(ALLOW, rulesFor(allowed));
}

function disconnect(file: SettingsFile): void {
  file.exclude(ALLOW, hasHooks(file) ? rulesFor(AGENT_COMMANDS) : []);
  removeHooks(file, HOOKS);
}

function install(target: SetupTarget, options: InstallOptions, env: Environment): SetupPlan {
  const installation = new Installation(target, env);
  const { place, settings, state } = installation;
  const { project } = target;
  const remarks: string[] = [];

  connect(settings, options);
  const { folders } = installation.dependents;
  if (target.scope === "user") folders.clear();
  else if (project && whyOutOfReach(project)) {
    // The user's settings apply everywhere, and the hooks do nothing in a folder that is not approved.
    const standIn = new SettingsFile(userPlace(env).settings, target.receiptsDir);
    if (folders.size > 0 || !hasHooks(standIn)) folders.add(topFolder(project));
    connect(standIn, options);
    installation.standIn = standIn;
  }
  addServer(state, place.servers, options.launcher, { type: "stdio" });
  // The client would otherwise offer every tool twice to someone who also has the plugin.
  if (project) state.include([...projectEntry(project), "disabledMcpServers"], [PLUGIN_SERVER]);

  if (options.statusLine || statusLauncher(settings.json)) {
    const own = ownStatusLine(target.scope === "user" ? [place.settings] : settingsFiles(project, env));
    if (own) {
      removeStatusLine(settings);
      remarks.push(`Your status line in ${own} stays. To add cpr's, have it pipe its input to \`cpr statusline\`.`);
    } else addStatusLine(settings, options.launcher);
  }
  for (const { path, foreign } of slashCommands(place)) if (foreign) remarks.push(`${path} is yours, and stays.`);
  if (target.scope === "project" && project && git(topFolder(project), ["ls-files", "--", place.settings])) {
    remarks.push(
      `Git tracks ${place.settings}, which holds paths of this machine. Untrack it with \`git rm --cached\`.`,
    );
  }
  return { changes: installation.changes(true), remarks };
}

export function planInstall(target: SetupTarget, options: InstallOptions, env: Environment): SetupPlan {
  const isSetUp = ({ settings }: Place): boolean => hookEntries(readJson(settings), HOOKS).length > 0;
  if (target.scope === "project" && target.project && !isSetUp(projectPlace(target.project))) {
    // After `--global`, a project needs no files of its own.
    const everywhere = { ...target, scope: "user" } as const;
    const upToDate = (): boolean => install({ ...everywhere, project: undefined }, options, env).changes.length === 0;
    if (isSetUp(userPlace(env)) && upToDate()) return install(everywhere, options, env);
  }
  return install(target, options, env);
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  const installation = new Installation(target, env);
  const { place, settings, state } = installation;

  removeStatusLine(settings);
  disconnect(settings);
  const dependents = installation.dependents.folders;
  if (target.scope === "user") dependents.clear();
  else if (target.project && dependents.delete(topFolder(target.project)) && ![...dependents].some(existsSync)) {
    dependents.clear();
    installation.standIn = new SettingsFile(userPlace(env).settings, target.receiptsDir);
    disconnect(installation.standIn);
  }
  removeServer(state, place.servers);
  // The plugin's server comes back wherever cpr's own no longer stands in for it.
  const folders = target.scope === "user" ? Object.keys(state.json.get(["projects"]) ?? {}) : [];
  const entries = target.scope === "project" && target.project ? [projectEntry(target.project)] : [];
  for (const entry of [...entries, ...folders.map((folder) => ["projects", folder])]) {
    if (serverLauncher(state.json, [...entry, "mcpServers"])) continue;
    state.exclude([...entry, "disabledMcpServers"], [PLUGIN_SERVER]);
  }
  return { changes: installation.changes(false), remarks: [] };
}
