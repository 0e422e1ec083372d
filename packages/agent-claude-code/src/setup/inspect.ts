import type { Environment } from "@cpr-memory/core";
import {
  error,
  gone,
  type HookEntry,
  hookEntries,
  type Inspection,
  type JsonText,
  ownSubmodules,
  type Problem,
  type Project,
  readJson,
  SERVER,
  serverLauncher,
  warning,
} from "@cpr-memory/core/kit";
import { HOOK_EVENTS } from "../hooks.ts";
import { HOOKS } from "./entries.ts";
import { type Place, placeAt, projectPlace, settingsFiles, stateFile, userPlace } from "./places.ts";
import { whyOutOfReach } from "./reach.ts";
import { slashCommands } from "./slash-commands.ts";
import { ownStatusLine, statusLauncher } from "./status-line.ts";
import { callsServer, isServable, Setbacks, whyNoServer } from "./way.ts";

/** `files` has the one that wins first. */
function pluginEnabled(files: JsonText[]): boolean {
  const switches = files.flatMap((json) => Object.entries(json.get(["enabledPlugins"]) ?? {}));
  return switches.find(([name]) => name.startsWith("cpr@"))?.[1] === true;
}

/** Reminders that call a server which is off, or that start a process each although they need not. */
function wayProblems(
  state: JsonText,
  scope: { place: Place; entries: HookEntry[]; mend: string },
  receiptsDir: string,
): Problem[] {
  const { place, entries, mend } = scope;
  const absent = whyNoServer(state, place);
  if (callsServer(entries)) {
    const effect = `The reminder hooks in ${place.settings} fail until the next prompt makes them commands`;
    return absent ? [warning(`${effect}, because ${absent}. Run \`${mend}\`.`)] : [];
  }
  // A server that is not registered has a finding of its own, or is the user's.
  const why = serverLauncher(state, place.servers) && (absent ?? new Setbacks(receiptsDir, place).reason);
  return why ? [warning(`Each reminder starts a process, because ${why}. Once that is mended, run \`${mend}\`.`)] : [];
}

export function inspect(project: Project, receiptsDir: string, env: Environment): Inspection {
  const paths = settingsFiles(project, env);
  const files = paths.map((path) => readJson(path));
  const state = readJson(stateFile(env));
  const scopes = [
    { scope: "project", place: projectPlace(project), mend: "cpr init" } as const,
    { scope: "user", place: userPlace(env), mend: "cpr init --global" } as const,
  ].map((scope) => ({ ...scope, entries: hookEntries(readJson(scope.place.settings), HOOKS) }));
  const installed = scopes.filter(({ entries }) => entries.length > 0);
  const plugin = pluginEnabled(files);

  const problems = scopes.flatMap(({ place, entries, mend }) => [
    ...gone(
      `The hooks in ${place.settings} run`,
      entries.map(({ launcher }) => launcher),
      mend,
    ),
    ...gone("The MCP server is started with", [serverLauncher(state, place.servers)], mend),
  ]);
  for (const each of installed)
    if (isServable({ scope: each.scope, project })) problems.push(...wayProblems(state, each, receiptsDir));
  const disabling = files.find((json) => json.get(["disableAllHooks"]) !== undefined);
  if (disabling?.get(["disableAllHooks"]) === true) {
    problems.push(error(`disableAllHooks in ${disabling.name} keeps cpr's hooks from running. Remove it.`));
  }
  const own = ownStatusLine(paths);
  if (own && files[0] && statusLauncher(files[0])) {
    problems.push(warning(`cpr's status line hides yours in ${own}. Run \`cpr init\` to remove cpr's.`));
  }

  const [first] = installed;
  if (!first && !plugin) {
    problems.push(error("Claude Code's hooks are not installed, so sessions are not saved. Run `cpr init`."));
  } else if (first && !plugin) {
    const events = installed.flatMap(({ entries }) => entries.flatMap(({ event, guarded }) => (guarded ? [] : event)));
    const lost = Object.values(HOOK_EVENTS).flatMap(({ name }) => (events.includes(name) ? [] : name));
    const mend = `Run \`${first.mend}\`.`;
    if (lost.length > 0)
      problems.push(error(`${first.place.settings} lacks the hooks for ${lost.join(", ")}. ${mend}`));
    const why = !installed.some(({ scope }) => scope === "user") && whyOutOfReach(project);
    if (why) {
      problems.push(
        error(`In a project ${why}, Claude Code skips the hooks when started in a subfolder or worktree. ${mend}`),
      );
    }
    const [left] = installed.some(({ scope }) => scope === "user")
      ? []
      : ownSubmodules(project).filter(({ root }) => hookEntries(readJson(placeAt(root).settings), HOOKS).length === 0);
    if (left) problems.push(warning(`Claude Code skips the hooks when started in the submodule ${left.root}. ${mend}`));
    const { name, matcher } = HOOK_EVENTS["before-action"];
    const before = installed.flatMap(({ entries }) => entries).filter(({ event }) => event === name);
    if (before.length > 0 && !before.some((entry) => entry.matcher === matcher)) {
      problems.push(
        warning(
          `The ${name} hook in ${first.place.settings} is out of date, so reading a file or using PowerShell may bring no reminder. ${mend}`,
        ),
      );
    }
    if (scopes.every(({ place }) => state.get([...place.servers, SERVER]) === undefined)) {
      problems.push(warning(`The MCP server is not registered with Claude Code. ${mend}`));
    }
    const stale = slashCommands(first.place).filter(({ foreign, present, text }) => !foreign && present !== text);
    if (stale.length > 0) {
      problems.push(warning(`Missing or out of date: ${stale.map(({ name }) => name).join(", ")}. ${mend}`));
    }
  }
  return { hooks: [...installed.map(({ scope }) => scope), ...(plugin ? (["plugin"] as const) : [])], problems };
}
