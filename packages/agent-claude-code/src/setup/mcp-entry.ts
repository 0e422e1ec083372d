import type { Launcher } from "@cpr-memory/core/ports/agent/setup";
import type { JsonText } from "./json-text.ts";
import type { Place } from "./places.ts";
import type { SettingsFile } from "./settings-file.ts";

export const SERVER = "cpr";
/** The client's name for the same server when the plugin brings it. */
export const PLUGIN_SERVER = "plugin:cpr:cpr";

/** The launcher of the server that `addServer` registered. Undefined if there is none, or it is the user's own. */
export function serverLauncher(json: JsonText, { servers }: Place): string[] | undefined {
  const [script, verb] = json.list([...servers, SERVER, "args"]);
  const ours = typeof script === "string" && script.endsWith("cpr.cjs") && verb === "mcp";
  return ours ? [String(json.get([...servers, SERVER, "command"])), script] : undefined;
}

/** A server of this name that the user registered is left alone. */
export function addServer(file: SettingsFile, place: Place, launcher: Launcher): void {
  const path = [...place.servers, SERVER];
  const [command, ...first] = launcher;
  const args = [...first, "mcp"];
  const present = serverLauncher(file.json, place);
  if (file.json.get(path) === undefined) file.add(path, { type: "stdio", command, args });
  else if (present?.some((word, index) => word !== launcher[index])) {
    file.json.replace([...path, "command"], JSON.stringify(command));
    file.json.replace([...path, "args"], JSON.stringify(args));
  }
}

export function removeServer(file: SettingsFile, place: Place): void {
  if (serverLauncher(file.json, place)) file.remove([...place.servers, SERVER]);
}
