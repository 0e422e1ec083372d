import { pathToFileURL } from "node:url";
import { type Provider, provide } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import { liesWithin, parseAddress, publicAddress } from "../../base/places/address.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import type { Space } from "../../model/spaces.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { readUserConfig, type TeamOverride, type UserConfig } from "../../workspace/config/user-config.ts";
import { approval, environment, home, project, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { readStatus, syncDirOf } from "./status/last-sync.ts";

export interface RouteInput {
  settings: Pick<Settings, "project" | "remote">;
  config: UserConfig;
  env: Environment;
  home: Home;
  /** Relative paths start here. */
  root: string;
  approval: Approval;
  /** The team's remote that this folder has joined, as `.cprrc` named it. */
  joined: string | undefined;
}

export interface Address {
  url: URL;
  /** Without credentials. */
  name: string;
  /** Where the address came from: a variable, a file, or "default" for the store in the cpr home. */
  source: string;
  key?: { text: string; source: string };
}

/** Where one space syncs to. */
export interface Route extends Address {
  space: Space;
  /** The address in `.cprrc`, if this is the team's remote. */
  team?: string;
  /** Why it does not sync now, and what to do. */
  paused?: string;
}

type Choice = [text: string | undefined, source: string];

function first(...choices: Choice[]): { text: string; source: string } | undefined {
  const [text, source = ""] = choices.find(([given]) => given) ?? [];
  return text ? { text, source } : undefined;
}

function addressOf({ text, source }: { text: string; source: string }, root: string, key?: Address["key"]): Address {
  const url = parseAddress(text, root, source.startsWith("$") ? source : `The remote in ${source}`);
  return { url, name: publicAddress(url), source, key };
}

/** It lies beside the memory itself, so it is never encrypted. */
export function defaultStore({ storeDir }: Home): Address {
  return { url: pathToFileURL(storeDir), name: storeDir, source: "default" };
}

export function ownKey({ config, env, home }: RouteInput): Address["key"] {
  return first([env.CPR_KEY, "$CPR_KEY"], [config.key, `The key in ${home.configFile}`]);
}

export function ownAddress(input: RouteInput): Address {
  const { config, env, home, root } = input;
  const given = first([env.CPR_REMOTE, "$CPR_REMOTE"], [config.remote, home.configFile]);
  return given ? addressOf(given, root, ownKey(input)) : defaultStore(home);
}

export function teamOverride(config: UserConfig, project = ""): TeamOverride {
  const given = config.projects && Object.hasOwn(config.projects, project) ? config.projects[project] : undefined;
  return typeof given === "string" ? { remote: given } : (given ?? {});
}

export function teamKey({ settings, config, env, home }: RouteInput): Address["key"] {
  const { key } = teamOverride(config, settings.project);
  return first([env.CPR_TEAM_KEY, "$CPR_TEAM_KEY"], [key, `The team's key in ${home.configFile}`]);
}

/** Only `.cprrc` gives a project a team: a variable left in a shell must not publish every other project. */
export function teamAddress(input: RouteInput): Address | undefined {
  const { settings, config, env, home, root } = input;
  const own = teamOverride(config, settings.project);
  const given = first(
    [env.CPR_TEAM_REMOTE, "$CPR_TEAM_REMOTE"],
    [own.remote, home.configFile],
    [settings.remote, ".cprrc"],
  );
  return settings.remote && given ? addressOf(given, root, teamKey(input)) : undefined;
}

/** After the team has moved, this machine's address for it leads to the old place, which a leaver may still read. */
function outdatedOverride({ settings, config, env, joined }: RouteInput): string | undefined {
  const { remote, replaces = joined } = teamOverride(config, settings.project);
  if (env.CPR_TEAM_REMOTE || !remote || !replaces || !settings.remote || replaces === settings.remote) return undefined;
  return `.cprrc names the team's remote ${settings.remote}, but this machine's own address for it was set for ${replaces}. Drop that with \`cpr remote unset --team --local\`, or give the new one with \`cpr remote set URL --team --local\`.`;
}

export function routesOf(input: RouteInput): Route[] {
  const { approval, settings, joined } = input;
  const [own, team] = [ownAddress(input), teamAddress(input)];
  const unapproved = approval.approved ? undefined : approval.reason;
  // The user's own spaces do not depend on the team's address.
  const allPaused = approval.approved || approval.changed.join() === "remote" ? undefined : unapproved;
  const nameless = settings.project ? undefined : '.cprrc has no "project". Give it an id that all clones share.';
  const left =
    joined && !team
      ? `This folder syncs with the team's remote ${joined}, which .cprrc does not name here. Check out a branch that does, or leave the team with \`cpr remote unset --team\`.`
      : undefined;
  const exposed =
    team && liesWithin(own.url, team.url)
      ? `Your own remote is the team's (${team.name}), and private memory never goes there. Choose another with \`cpr remote set\`, or give the team's address on this machine with \`cpr remote set URL --team --local\`.`
      : undefined;
  const paused = left ?? unapproved ?? nameless ?? outdatedOverride(input);
  return [
    { space: "shared", ...(team ?? own), team: team && settings.remote, paused },
    { space: "private", ...own, paused: allPaused ?? exposed ?? nameless },
    { space: "user", ...own, paused: allPaused ?? exposed },
  ];
}

/** Where each space syncs to, going by the settings alone. */
export class Routes {
  constructor(
    private readonly settings: Settings,
    private readonly env: Environment,
    private readonly home: Home,
    private readonly project: Project,
    private readonly approval: Approval,
    private readonly files: MemoryFiles,
  ) {}

  input(): RouteInput {
    const { settings, env, home, approval } = this;
    const joined = readStatus(syncDirOf(this.files, "shared")).team;
    return { settings, config: readUserConfig(home), env, home, root: this.project.mainRoot, approval, joined };
  }

  orProblem(): Route[] | string {
    try {
      return routesOf(this.input());
    } catch (error) {
      if (!isExpected(error)) throw error;
      return messageOf(error);
    }
  }
}

export const routes: Provider<Routes> = provide(Routes, [settings, environment, home, project, approval, files]);
