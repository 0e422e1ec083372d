import type { JSONPath } from "jsonc-parser";
import type { Launcher } from "../setup.ts";
import type { JsonText } from "./json-text.ts";
import { launcherOfServer } from "./launcher.ts";
import type { SettingsFile } from "./settings-file.ts";

export const SERVER = "cpr";

/** The launcher of the server that `addServer` registered. Undefined if there is none, or it is the user's own. */
export function serverLauncher(json: JsonText, servers: JSONPath): string[] | undefined {
  return launcherOfServer(json.get([...servers, SERVER, "command"]), json.list([...servers, SERVER, "args"]));
}

/**
 * `fields` are what else the client needs to know, and `flags` are for `cpr mcp`. A server of this name that the user
 * registered is left alone.
 */
export function addServer(
  file: SettingsFile,
  servers: JSONPath,
  launcher: Launcher,
  fields: object,
  flags: string[] = [],
): void {
  const path = [...servers, SERVER];
  const [command, ...first] = launcher;
  const args = [...first, "mcp", ...flags];
  const present = serverLauncher(file.json, servers);
  if (file.json.get(path) === undefined) file.add(path, { ...fields, command, args });
  else if (present?.some((word, index) => word !== launcher[index])) {
    file.json.replace([...path, "command"], JSON.stringify(command));
    file.json.replace([...path, "args"], JSON.stringify(args));
  }
}

export function removeServer(file: SettingsFile, servers: JSONPath): void {
  if (serverLauncher(file.json, servers)) file.remove([...servers, SERVER]);
}
