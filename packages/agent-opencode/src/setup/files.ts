/// <reference path="./raw.d.ts" />
import { join } from "node:path";
import {
  CONFIG_PLACES,
  commandLine,
  commandTexts,
  fields,
  type Launcher,
  MEMORY_SKILL,
  OWN_MARK,
  type OwnFile,
  ownFile,
  parseObject,
  readText,
} from "@cpr-memory/core/kit";
import source from "../../plugin/cpr.ts?raw" with { type: "text" };

/** From one of the client's settings folders. It loads the scripts in `plugins/`, and nothing from a folder in there. */
export const PLUGIN = "plugins/cpr.ts";
export const EXTRAS = "plugins/cpr/";

const COMMANDS = commandTexts({
  arguments: "$ARGUMENTS",
  askTool: "the question tool",
  compact: "/compact",
  instructionFile: "AGENTS.md",
  writesTo: "AGENTS.md, or to CLAUDE.md where the project has only that",
});

function pluginText(launcher: Launcher, extras: string): string {
  const commands = COMMANDS.map(({ name, description, body }) => [`cpr:${name}`, { description, template: body }]);
  const settings = JSON.stringify({
    launcher,
    extras,
    configPlaces: CONFIG_PLACES,
    commands: Object.fromEntries(commands),
  });
  return `// ${OWN_MARK}\n${source.replace("declare const SETTINGS: Settings;", () => `const SETTINGS: Settings = ${settings};`)}`;
}

/** The plugin registers the MCP server, the commands and the skill as it loads, so no file of the user's is edited. */
export function filesIn(folder: string, launcher: Launcher): (OwnFile & { executable?: boolean })[] {
  const extras = join(folder, EXTRAS, ".");
  const command = `#!/bin/sh\n${OWN_MARK}\nexec ${commandLine(launcher)} "$@"\n`;
  const head = `${OWN_MARK}\nname: cpr-memory\ndescription: ${JSON.stringify(MEMORY_SKILL.description)}`;
  return [
    ownFile("the plugin, with the MCP server and the commands", join(folder, PLUGIN), pluginText(launcher, extras)),
    { ...ownFile("cpr for the agent's shell", join(extras, "cpr"), command), executable: true },
    ownFile("the skill", join(extras, "cpr-memory", "SKILL.md"), `---\n${head}\n---\n\n${MEMORY_SKILL.body}`),
  ];
}

/** How the plugin in `folder` starts cpr. Undefined if there is none, or it is not cpr's. */
export function installedLauncher(folder: string): Launcher | undefined {
  const settings = /^const SETTINGS: Settings = (\{.*\});\r?$/m.exec(readText(join(folder, PLUGIN)) ?? "")?.[1];
  const { launcher } = fields(parseObject(settings ?? ""));
  const [program, ...args] = Array.isArray(launcher) ? launcher.map(String) : [];
  return program ? [program, ...args] : undefined;
}
