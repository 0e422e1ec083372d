import { dirname } from "node:path";
import type { Environment, RenewOptions, SetupPlan, SetupTarget } from "@cpr-memory/core";
import {
  addHooks,
  addServer,
  hookEntries,
  isChange,
  ownFileChanges,
  SettingsFile,
  serverLauncher,
} from "@cpr-memory/core/kit";
import { HOOK_EVENTS } from "../hooks.ts";
import { COMMAND_HOOKS, HOOKS } from "./entries.ts";
import { placeOf, stateFile } from "./places.ts";
import { enablePluginServer } from "./plugin-server.ts";
import { slashCommands } from "./slash-commands.ts";
import { addStatusLine, statusLauncher } from "./status-line.ts";
import { callsServer, isServable, Setbacks, whyNoServer } from "./way.ts";

/** The client takes in changed settings within seconds, so this holds for the sessions that are running too. */
export function planRenewal(target: SetupTarget, options: RenewOptions, env: Environment): SetupPlan | undefined {
  const { launcher, isThisCpr, server } = options;
  const place = placeOf(target, env);
  const settings = new SettingsFile(place.settings, target.receiptsDir);
  const entries = hookEntries(settings.json, HOOKS);
  if (!entries.some((entry) => entry.launcher && isThisCpr(entry.launcher))) return undefined;

  const setbacks = new Setbacks(target.receiptsDir, place);
  if (server) setbacks.hear(server);
  const kept = entries.filter(({ guarded }) => !guarded).map(({ event }) => event);
  const wasServed = callsServer(entries);
  // Only a server that a new enough client has started shows that calls will work. The prompt's hook watches over them.
  const mayServe =
    (wasServed || server?.running === true) &&
    !setbacks.reason &&
    isServable(target) &&
    kept.includes(HOOK_EVENTS.prompt.name);
  const noted = [setbacks.change()].filter(isChange);
  // Every session's start comes here, and the state file can be megabytes.
  if (server && mayServe === wasServed) return { changes: noted, remarks: [] };

  const state = new SettingsFile(stateFile(env), target.receiptsDir);
  const set = mayServe && !whyNoServer(state.json, place) ? HOOKS : COMMAND_HOOKS;
  addHooks(settings, { ...set, events: set.events.filter(({ name }) => kept.includes(name)) }, launcher);
  // A client that is starting writes its state file, so that waits for the worker.
  if (server) return { changes: [...noted, ...settings.changes({})], remarks: [] };

  if (statusLauncher(settings.json)) addStatusLine(settings, launcher);
  if (isThisCpr(serverLauncher(state.json, place.servers) ?? [])) addServer(state, place.servers, launcher, {});
  enablePluginServer(state, target);
  const commands = slashCommands(place).filter(({ present, text }) => present !== undefined && present !== text);
  const files = ownFileChanges(commands, true, dirname(place.folder));
  return { changes: [...settings.changes({}), ...files, ...state.changes({ mode: 0o600 })], remarks: [] };
}
