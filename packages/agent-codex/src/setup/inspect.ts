import { existsSync } from "node:fs";
import { dirname, relative } from "node:path";
import type { Consent, Environment, Inspection, Launcher, SetupTarget } from "@cpr-memory/core";
import {
  AGENT_COMMANDS,
  type Checkout,
  error,
  fields,
  gone,
  notInSubmodules,
  notInWorktree,
  type OwnFile,
  otherCheckouts,
  type Project,
  readJson,
  warning,
} from "@cpr-memory/core/kit";
import { readConfig } from "../config.ts";
import { isApproved, isTrusted } from "./approvals.ts";
import { serverIn, serverLauncher } from "./mcp-table.ts";
import { ownFiles } from "./own-files.ts";
import { hasHooks, hooksAt, hooksFor, isGlobal, type Place, placeIn, projectPlace, userPlace } from "./places.ts";

/** The project's first, since its settings win. */
const placesOf = (project: Project | undefined, env: Environment): Place[] => [
  ...(project ? [projectPlace(project)] : []),
  userPlace(env),
];

const isActive = (place: Place): boolean => existsSync(place.folder) && hooksAt(place).length > 0;

export function inspect(project: Project, receiptsDir: string, env: Environment): Inspection {
  const isEverywhere = isGlobal(receiptsDir, env);
  const places = placesOf(project, env).map((place) => ({
    ...place,
    ...(!isEverywhere && !project.checkout && { mend: "cpr init --agent codex" }),
    entries: hooksAt(place),
  }));
  const installed = places.filter(({ entries }) => entries.length > 0);
  const hooks = installed.map(({ scope }) => scope);
  const isReached = (checkout: Checkout): boolean => hasHooks(placeIn(checkout));
  if (installed.length === 0) {
    if (otherCheckouts(project).some(isReached))
      return { hooks: ["project"], problems: [notInWorktree("Codex", "codex")] };
    return {
      hooks,
      problems: [error("Codex's hooks are not installed, so its sessions get no brief. Run `cpr init`.")],
    };
  }
  const first = installed.find(isActive);
  if (!first) return { hooks, problems: [notInWorktree("Codex", "codex")] };

  const configs = places.map((place) => ({ ...place, settings: readConfig(place.config) }));
  const problems = configs.flatMap(({ hooks, entries, settings, mend }) => [
    ...gone(
      `The hooks in ${hooks} run`,
      entries.map(({ launcher }) => launcher),
      mend,
    ),
    ...gone("Codex starts the MCP server with", [serverLauncher(settings)], mend),
  ]);
  const switched = configs.find(({ settings }) => fields(settings.features).hooks !== undefined);
  if (switched && fields(switched.settings.features).hooks === false) {
    problems.push(error(`features.hooks in ${switched.config} keeps cpr's hooks from running. Remove it.`));
  }
  const mend = `Run \`${first.mend}\`.`;
  const events = installed.flatMap(({ entries }) => entries.map(({ event }) => event));
  const lost = hooksFor(first).events.flatMap(({ name }) => (events.includes(name) ? [] : name));
  if (lost.length > 0) problems.push(error(`${first.hooks} lacks the hooks for ${lost.join(", ")}. ${mend}`));
  if (configs.every(({ settings }) => serverIn(settings) === undefined)) {
    problems.push(warning(`The MCP server is not registered with Codex. ${mend}`));
  }
  if (!hooks.includes("user")) problems.push(...notInSubmodules("Codex", "codex", project, isReached));
  if (!hooks.includes("user") && !project.checkout) {
    problems.push(error(`In a project outside git, Codex runs no hooks when started in a subfolder. ${mend}`));
  }
  // After `--global`, the skills are the user's. Hooks that are there for another project's sake come with none.
  if (!isEverywhere && first.scope === "user") return { hooks, problems };
  const { folder, entries } = (isEverywhere && installed.at(-1)) || first;
  const filesIn = (each: string): OwnFile[] =>
    ownFiles(each, entries[0]?.launcher as unknown as Launcher, AGENT_COMMANDS).filter(({ foreign }) => !foreign);
  const stale = filesIn(folder).flatMap(({ path, present, text }) => (present === text ? [] : relative(folder, path)));
  if (stale.length > 0) problems.push(warning(`Missing or out of date in ${folder}: ${stale.join(", ")}. ${mend}`));
  if (folder !== first.folder && filesIn(first.folder).some(({ present }) => present !== undefined)) {
    problems.push(warning(`Codex has cpr's skills twice, and so finds neither by name. ${mend}`));
  }
  return { hooks, problems };
}

/** The client skips a hook that is not approved, and says nothing of it in `codex exec`. */
export function consents({ project }: SetupTarget, env: Environment): Consent[] {
  const config = readConfig(userPlace(env).config);
  const active = placesOf(project, env).filter(isActive);
  // Outside git, only the user's hooks run in a subfolder.
  const ways = (project?.checkout ? active : active.slice(-1)).map((place): Consent[] => {
    const json = readJson(place.hooks);
    const approved = hooksAt(place).every((entry) => isApproved(config, place.hooks, json, entry));
    const hooks = {
      step: "Open /hooks in Codex and trust cpr's hooks. It skips them until you do.",
      given: approved,
    };
    if (place.scope === "user") return [hooks];
    const trusted = isTrusted(config, [dirname(place.folder), dirname(dirname(place.hooks))]);
    return [{ step: "Start Codex in this project and trust the folder when it asks.", given: trusted }, hooks];
  });
  // One set of hooks that runs is enough.
  return ways.find((steps) => steps.every(({ given }) => given)) ?? ways[0] ?? [];
}
