import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Environment, FileChange, InstallOptions, Launcher, SetupPlan, SetupTarget } from "@cpr-memory/core";
import {
  addHooks,
  CprError,
  git,
  gitExclude,
  isChange,
  type OwnFile,
  otherCheckouts,
  ownFileChanges,
  ownSubmodules,
  readText,
  removeHooks,
  SettingsFile,
  sharedLauncher,
} from "@cpr-memory/core/kit";
import { readConfig } from "../config.ts";
import { serverIn, serverLauncher, withoutServer, withServer } from "./mcp-table.ts";
import { ownFiles, rules } from "./own-files.ts";
import {
  dependentsIn,
  hasHooks,
  hooksAt,
  hooksFor,
  isGlobal,
  type Place,
  placeIn,
  placeOf,
  userPlace,
} from "./places.ts";

const EXCLUDED = ["/.codex/hooks.json", "/.codex/config.toml", "/.codex/rules/cpr.rules", "/.codex/skills/cpr-*/"];

/** The project's `.codex/` goes with the last file in it. The user's own stays. */
const withinOf = ({ scope }: Place, file: string): string =>
  scope === "user" ? dirname(file) : dirname(dirname(file));

/** A server of this name that the user registered is left alone. `launcher` is undefined to take cpr's out. */
function serverChange(place: Place, launcher: Launcher | undefined, env: Environment): FileChange {
  const path = place.config;
  const before = readText(path);
  const change = { path, before, after: before, about: "the MCP server", within: withinOf(place, path) };
  if (!launcher && !/cpr\.cjs|exec cpr/.test(before ?? "")) return change;
  const config = readConfig(path, before);
  const present = serverLauncher(config);
  if (serverIn(config) !== undefined && (!present || present.join() === launcher?.join())) return change;
  const after = launcher ? withServer(before, launcher, env) : present ? withoutServer(before ?? "") : before;
  try {
    if (serverLauncher(readConfig(path, after ?? ""))?.join() === launcher?.join()) return { ...change, after };
  } catch (error) {
    if (!(error instanceof CprError)) throw error;
  }
  throw new CprError(
    `cpr cannot edit mcp_servers in ${path}. Write each server as a table, [mcp_servers.NAME], and run the command again.`,
  );
}

/** Where the client looks, whichever of the project's worktrees and submodules it starts in. */
function placesOf(target: SetupTarget, env: Environment): Place[] {
  const others = target.scope === "project" && target.project ? otherCheckouts(target.project) : [];
  return [placeOf(target, env), ...others.map(placeIn)];
}

/** Worktrees may share a file of hooks. */
const oneForEachHooks = (places: Place[]): Place[] => [...new Map(places.map((each) => [each.hooks, each])).values()];

/** As in a project whose root is the home folder. */
const isUsersOwn = (target: SetupTarget, env: Environment): boolean =>
  placeOf(target, env).folder === userPlace(env).folder;

function excludes({ scope, project }: SetupTarget, wanted: boolean): FileChange[] {
  const checkouts = scope === "project" && project?.checkout ? [project.checkout, ...ownSubmodules(project)] : [];
  return checkouts.map((checkout) => gitExclude(checkout, EXCLUDED, wanted));
}

/**
 * Outside git the client finds a project's `.codex/` from no subfolder, so the user's stands in. It gets no skills,
 * which would clash with those of every project that has its own.
 */
function standIn(target: SetupTarget, options: InstallOptions, env: Environment): FileChange[] {
  const place = userPlace(env);
  const [present] = hooksAt(place);
  const dependents = dependentsIn(target.receiptsDir);
  dependents.join(target, present !== undefined);
  const launcher = sharedLauncher(options, present?.launcher);
  const file = new SettingsFile(place.hooks, target.receiptsDir);
  addHooks(file, hooksFor(place), launcher);
  return [
    ...file.changes({ about: "hooks, for sessions that start in a subfolder" }),
    serverChange(place, launcher, env),
    ...ownFileChanges([rules(place.folder, options.allowed)], true, place.folder),
    dependents.change(),
  ].filter(isChange);
}

function install(target: SetupTarget, { launcher, allowed }: InstallOptions, env: Environment): SetupPlan {
  const places = placesOf(target, env);
  const isTracked = (place: Place, path: string): boolean =>
    place.scope === "project" && existsSync(path) && Boolean(git(withinOf(place, path), ["ls-files", "--", path]));
  const hooks = oneForEachHooks(places).flatMap((place) => {
    if (isTracked(place, place.hooks)) return [];
    const file = new SettingsFile(place.hooks, target.receiptsDir);
    addHooks(file, hooksFor(place), launcher);
    return file.changes({ about: "hooks" });
  });
  const servers = places.flatMap((place) => (isTracked(place, place.config) ? [] : serverChange(place, launcher, env)));
  // The client takes a skill's name for neither skill if both the user and the project have it.
  const isShared = target.scope === "user" || isGlobal(target.receiptsDir, env);
  const holders = isShared ? [userPlace(env)] : places;
  const doubles = isShared && target.project ? placesOf({ ...target, scope: "project" }, env) : [];
  const filesAt = ({ folder }: Place): OwnFile[] => ownFiles(folder, launcher, allowed);
  const changes = [
    ...hooks,
    ...servers,
    ...holders.flatMap((place) => ownFileChanges(filesAt(place), true, place.folder)),
    ...doubles
      .filter(({ folder }) => folder !== userPlace(env).folder)
      .flatMap((place) => ownFileChanges(filesAt(place), false, place.folder)),
    ...excludes(target, true),
  ].filter(isChange);
  const place = placeOf(target, env);
  const tracked = [place.hooks, place.config].filter((path) => isTracked(place, path));
  const lacking = tracked.map((path) => (path === place.hooks ? "hooks" : "MCP server")).join(" and no ");
  const remarks = [
    ...holders.flatMap(filesAt).flatMap(({ path, foreign }) => (foreign ? `${path} is yours, and stays.` : [])),
    ...(tracked.length > 0
      ? [
          `Git tracks ${tracked.join(" and ")}, where paths of this machine do not belong, so Codex has no ${lacking} yet. Run \`cpr init --global --agent codex\`.`,
        ]
      : []),
  ];
  return { changes, remarks };
}

export function planInstall(target: SetupTarget, options: InstallOptions, env: Environment): SetupPlan {
  // After `--global`, a project needs no files of its own, and the user no second round of approvals.
  const isEverywhere = isGlobal(target.receiptsDir, env);
  const needsNone = isEverywhere && hooksAt(placeOf(target, env)).length === 0;
  const { changes, remarks } = install(needsNone ? { ...target, scope: "user" } : target, options, env);
  if (target.scope === "user") {
    const dependents = dependentsIn(target.receiptsDir);
    dependents.join(target, true);
    changes.push(...[dependents.change()].filter(isChange));
  } else if (!isEverywhere && !target.project?.checkout && !isUsersOwn(target, env)) {
    changes.push(...standIn(target, options, env));
  }
  return { changes, remarks };
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  const dependents = dependentsIn(target.receiptsDir);
  const wasLast = dependents.leave(target) && target.scope === "project";
  const places = [...placesOf(target, env), ...(wasLast ? [userPlace(env)] : [])];
  const changes: FileChange[] = [dependents.change()];
  const remarks: string[] = [];
  for (const place of oneForEachHooks(places).filter(hasHooks)) {
    const hooks = new SettingsFile(place.hooks, target.receiptsDir);
    // The client's approvals go by a hook's place in its list.
    if (hooksAt(place).some(({ path }) => hooks.json.list(path.slice(0, 2)).length > Number(path[2]) + 1)) {
      remarks.push(`Hooks of yours move up in ${place.hooks}. Trust them again in Codex's /hooks.`);
    }
    removeHooks(hooks, hooksFor(place));
    changes.push(...hooks.changes({ about: "hooks", within: withinOf(place, place.hooks) }));
  }
  for (const place of places) {
    changes.push(serverChange(place, undefined, env));
    changes.push(...ownFileChanges(ownFiles(place.folder, ["cpr"], []), false, withinOf(place, place.config)));
  }
  return { changes: [...changes, ...excludes(target, false)].filter(isChange), remarks };
}
