import { dirname } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  AGENT_COMMANDS,
  addHooks,
  addServer,
  type Checkout,
  Dependents,
  type FileChange,
  git,
  gitExclude,
  hookEntries,
  type InstallOptions,
  isChange,
  ownFileChanges,
  ownSubmodules,
  readJson,
  removeHooks,
  removeServer,
  SERVER,
  SettingsFile,
  type SetupPlan,
  type SetupTarget,
} from "@cpr-memory/core/kit";
import { COMMAND_HOOKS, HOOKS, shellRules, UNTRACKED } from "./entries.ts";
import {
  type Place,
  placeAt,
  placeOf,
  projectPlace,
  serversOf,
  settingsFiles,
  stateFile,
  topFolder,
  userPlace,
} from "./places.ts";
import { enablePluginServer } from "./plugin-server.ts";
import { gitFolderApart, whyOutOfReach } from "./reach.ts";
import { slashCommands } from "./slash-commands.ts";
import { addStatusLine, ownStatusLine, removeStatusLine, statusLauncher } from "./status-line.ts";
import { callsServer, isOldClient, isServable, Setbacks, whyNoServer } from "./way.ts";

const ALLOW = ["permissions", "allow"];

const rulesFor = (commands: readonly string[]): string[] => [...shellRules(commands), `mcp__${SERVER}`];

/** The files of one scope, open for editing. */
class Installation {
  readonly place: Place;
  readonly settings: SettingsFile;
  readonly state: SettingsFile;
  readonly dependents: Dependents;
  readonly setbacks: Setbacks;
  /** The user's settings, where a project's own do not reach all of it. */
  standIn: SettingsFile | undefined;
  /** The client takes each submodule for a project of its own, and reads only its settings. */
  readonly submodules: { checkout: Checkout; settings: SettingsFile }[];
  /** The MCP servers of each folder by which the client knows the project. */
  readonly servers: string[][];

  constructor(
    private readonly target: SetupTarget,
    env: Environment,
  ) {
    this.place = placeOf(target, env);
    this.settings = new SettingsFile(this.place.settings, target.receiptsDir);
    this.dependents = new Dependents(target.receiptsDir, HOOKS.agent);
    this.setbacks = new Setbacks(target.receiptsDir, this.place);
    this.state = new SettingsFile(stateFile(env), target.receiptsDir);
    const project = target.scope === "project" ? target.project : undefined;
    this.submodules = (project ? ownSubmodules(project) : []).map((checkout) => ({
      checkout,
      settings: new SettingsFile(placeAt(checkout.root).settings, target.receiptsDir),
    }));
    const others = [project && gitFolderApart(project), ...this.submodules.map(({ checkout }) => checkout.root)];
    this.servers = [this.place.servers, ...others.flatMap((folder) => (folder ? [serversOf(folder)] : []))];
  }

  changes(installed: boolean): FileChange[] {
    const within = dirname(this.place.folder);
    const checkout = this.target.scope === "project" && this.target.project?.checkout;
    return [
      ...this.settings.changes({ about: "hooks, and permission to read and record memory", within }),
      ...(this.standIn?.changes({ about: "the same, for sessions that start in a subfolder" }) ?? []),
      ...this.submodules.flatMap(({ checkout, settings }) => [
        ...settings.changes({ about: "the same, for sessions that start in this submodule", within: checkout.root }),
        gitExclude(checkout, UNTRACKED, installed),
      ]),
      this.dependents.change(),
      this.setbacks.change(),
      ...ownFileChanges(slashCommands(this.place), installed, within),
      ...this.state.changes({ about: "the MCP server", mode: 0o600 }),
      ...(checkout ? [gitExclude(checkout, UNTRACKED, installed)] : []),
    ].filter(isChange);
  }
}

const hasHooks = (file: SettingsFile): boolean => hookEntries(file.json, HOOKS).length > 0;

const isServed = (file: SettingsFile): boolean => callsServer(hookEntries(file.json, HOOKS));

function connect(file: SettingsFile, { launcher, allowed }: InstallOptions, served: boolean): void {
  addHooks(file, served ? HOOKS : COMMAND_HOOKS, launcher);
  file.include(ALLOW, rulesFor(allowed));
}

function disconnect(file: SettingsFile): void {
  file.exclude(ALLOW, hasHooks(file) ? rulesFor(AGENT_COMMANDS) : []);
  removeHooks(file, HOOKS);
}

/** With `sameWay`, reminders stay the calls or the commands that they are. */
function install(target: SetupTarget, options: InstallOptions, env: Environment, sameWay = false): SetupPlan {
  const installation = new Installation(target, env);
  const { place, settings, state } = installation;
  const { project } = target;
  const remarks: string[] = [];

  for (const servers of installation.servers) addServer(state, servers, options.launcher, { type: "stdio" });
  enablePluginServer(state, target);
  if (!sameWay) installation.setbacks.forget();
  const canServe = isServable(target) && !whyNoServer(state.json, place) && !isOldClient(state.json);
  connect(settings, options, sameWay ? isServed(settings) : canServe);
  for (const each of installation.submodules) connect(each.settings, options, false);
  if (target.scope === "user") installation.dependents.join(target, true);
  else if (project && whyOutOfReach(project)) {
    // The user's settings apply everywhere, and the hooks do nothing in a folder that is not approved.
    const standIn = new SettingsFile(userPlace(env).settings, target.receiptsDir);
    installation.dependents.join(target, hasHooks(standIn));
    connect(standIn, options, isServed(standIn));
    installation.standIn = standIn;
  }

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
    const upToDate = (): boolean =>
      install({ ...everywhere, project: undefined }, options, env, true).changes.length === 0;
    if (isSetUp(userPlace(env)) && upToDate()) return install(everywhere, options, env);
  }
  return install(target, options, env);
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  const installation = new Installation(target, env);
  const { settings, state } = installation;

  removeStatusLine(settings);
  for (const each of [installation, ...installation.submodules]) disconnect(each.settings);
  if (installation.dependents.leave(target) && target.scope === "project") {
    installation.standIn = new SettingsFile(userPlace(env).settings, target.receiptsDir);
    disconnect(installation.standIn);
  }
  for (const servers of installation.servers) removeServer(state, servers);
  enablePluginServer(state, target);
  installation.setbacks.forget();
  return { changes: installation.changes(false), remarks: [] };
}
