import { dirname, join } from "node:path";
import type { Environment, FileChange, InstallOptions, Launcher, SetupPlan, SetupTarget } from "@cpr-memory/core";
import {
  addHooks,
  CprError,
  git,
  gitExclude,
  linkedWorktrees,
  ownFileChanges,
  readText,
  removeHooks,
  SettingsFile,
} from "@cpr-memory/core/kit";
import { readConfig } from "../config.ts";
import { serverIn, serverLauncher, withoutServer, withServer } from "./mcp-table.ts";
import { ownFiles } from "./own-files.ts";
import { hooksAt, hooksFor, type Place, placeOf, projectPlace, userPlace } from "./places.ts";

const EXCLUDED = ["/.codex/hooks.json", "/.codex/config.toml", "/.codex/rules/cpr.rules", "/.codex/skills/cpr-*/"];

const changed = (changes: FileChange[]): FileChange[] => changes.filter(({ before, after }) => before !== after);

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

function install(target: SetupTarget, { launcher, allowed }: InstallOptions, env: Environment): SetupPlan {
  const place = placeOf(target, env);
  const checkout = place.scope === "project" ? target.project?.checkout : undefined;
  const tracked = [place.hooks, place.config].filter(
    (path) => checkout && git(withinOf(place, path), ["ls-files", "--", path]),
  );
  const hooks = new SettingsFile(place.hooks, target.receiptsDir);
  if (!tracked.includes(place.hooks)) addHooks(hooks, hooksFor(place), launcher);
  // The client takes a skill's name for neither skill if both the user and the project have it.
  const shared = place.scope === "user" || hooksAt(userPlace(env)).length > 0 ? userPlace(env) : place;
  const local = target.project && projectPlace(target.project);
  const files = ownFiles(shared.folder, launcher, allowed);
  const doubles = local && local.folder !== shared.folder ? ownFiles(local.folder, launcher, allowed) : [];
  const changes = changed([
    ...hooks.changes({ about: "hooks" }),
    ...(tracked.includes(place.config) ? [] : [serverChange(place, launcher, env)]),
    ...ownFileChanges(files, true, shared.folder),
    ...ownFileChanges(doubles, false, local?.folder ?? ""),
    ...(checkout ? [gitExclude(checkout, EXCLUDED, true)] : []),
  ]);
  const lacking = tracked.map((path) => (path === place.hooks ? "hooks" : "MCP server")).join(" and no ");
  const remarks = [
    ...files.flatMap(({ path, foreign }) => (foreign ? `${path} is yours, and stays.` : [])),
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
  const everywhere = hooksAt(placeOf(target, env)).length === 0 && hooksAt(userPlace(env)).length > 0;
  return install(everywhere ? { ...target, scope: "user" } : target, options, env);
}

export function planUninstall(target: SetupTarget, env: Environment): SetupPlan {
  const place = placeOf(target, env);
  const checkout = place.scope === "project" ? target.project?.checkout : undefined;
  const changes: FileChange[] = [];
  const remarks: string[] = [];
  // A file that cpr never wrote to may be in any state.
  if (readText(place.hooks)?.includes("hook codex")) {
    const hooks = new SettingsFile(place.hooks, target.receiptsDir);
    // The client's approvals go by a hook's place in its list.
    if (hooksAt(place).some(({ path }) => hooks.json.list(path.slice(0, 2)).length > Number(path[2]) + 1)) {
      remarks.push(`Hooks of yours move up in ${place.hooks}. Trust them again in Codex's /hooks.`);
    }
    removeHooks(hooks, hooksFor(place));
    changes.push(...hooks.changes({ about: "hooks", within: withinOf(place, place.hooks) }));
  }
  const worktrees = checkout ? [checkout.mainRoot, ...linkedWorktrees(checkout)] : [];
  for (const folder of new Set([place.folder, ...worktrees.map((root) => join(root, ".codex"))])) {
    const config = join(folder, "config.toml");
    changes.push(serverChange({ ...place, config }, undefined, env));
    changes.push(...ownFileChanges(ownFiles(folder, ["cpr"], []), false, withinOf(place, config)));
  }
  return { changes: changed([...changes, ...(checkout ? [gitExclude(checkout, EXCLUDED, false)] : [])]), remarks };
}
