import type { SettingsFile, SetupTarget } from "@cpr-memory/core/kit";
import { allProjectEntries, projectEntry } from "./places.ts";

/** The client's name for cpr's MCP server when the plugin brings it. */
export const PLUGIN_SERVER = "plugin:cpr:cpr";

/**
 * The first release's `cpr init` turned the plugin's server off, so that no tool was offered twice. The plugin's hooks
 * would now fail without it, and it leaves out its tools by itself. What the user turned off stays off.
 */
export function enablePluginServer(state: SettingsFile, { scope, project }: SetupTarget): void {
  for (const entry of scope === "project" && project ? [projectEntry(project)] : allProjectEntries(state.json))
    state.exclude([...entry, "disabledMcpServers"], []);
}
