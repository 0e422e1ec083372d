import { join } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  Dependents,
  error,
  gone,
  hookEntries,
  type Inspection,
  type JsonText,
  type Problem,
  type Project,
  readJson,
  SERVER,
  serverLauncher,
  warning,
} from "@cpr-memory/core/kit";
import { configDir, settingsFiles } from "../paths.ts";
import { commandFiles } from "./commands.ts";
import { HOOK_NAME, HOOKS, SERVERS } from "./entries.ts";

/** The settings that turn off what is installed. `files` has the one that wins first. */
function switchedOff(files: JsonText[]): Problem[] {
  const problems: Problem[] = [];
  const deciding = (...path: string[]): JsonText | undefined => files.find((json) => json.get(path) !== undefined);
  const enabling = deciding("hooksConfig", "enabled");
  if (enabling?.get(["hooksConfig", "enabled"]) === false) {
    problems.push(error(`hooksConfig.enabled in ${enabling.name} keeps cpr's hooks from running. Remove it.`));
  }
  const allowing = deciding("mcp", "allowed");
  if (allowing?.list(["mcp", "allowed"]).length && !allowing.list(["mcp", "allowed"]).includes(SERVER)) {
    problems.push(warning(`mcp.allowed in ${allowing.name} leaves out cpr's MCP server. Add "${SERVER}" to it.`));
  }
  for (const json of files) {
    if (json.list(["hooksConfig", "disabled"]).includes(HOOK_NAME)) {
      problems.push(error(`${json.name} disables cpr's hooks. Run \`/hooks enable ${HOOK_NAME}\` in Gemini CLI.`));
    }
    if (json.list(["mcp", "excluded"]).includes(SERVER)) {
      problems.push(warning(`mcp.excluded in ${json.name} turns cpr's MCP server off. Remove "${SERVER}" from it.`));
    }
  }
  return problems;
}

export function inspect(project: Project, receiptsDir: string, env: Environment): Inspection {
  const json = readJson(join(configDir(env), "settings.json"));
  const entries = hookEntries(json, HOOKS);
  if (entries.length === 0) {
    return {
      hooks: [],
      problems: [error("Gemini CLI's hooks are not installed, so sessions are not saved. Run `cpr init`.")],
    };
  }

  const dependents = new Dependents(receiptsDir, HOOKS.agent);
  const command = dependents.any ? "cpr init --agent gemini" : "cpr init --global --agent gemini";
  const problems = [
    ...gone(
      `The hooks in ${json.name} run`,
      entries.map(({ launcher }) => launcher),
      command,
    ),
    ...gone("Gemini CLI starts the MCP server with", [serverLauncher(json, SERVERS)], command),
  ];
  const mend = `Run \`${command}\`.`;
  const lost = HOOKS.events.flatMap(({ name }) => (entries.some(({ event }) => event === name) ? [] : name));
  if (lost.length > 0) problems.push(error(`${json.name} lacks the hooks for ${lost.join(", ")}. ${mend}`));
  if (json.get([...SERVERS, SERVER]) === undefined) {
    problems.push(warning(`The MCP server is not registered with Gemini CLI. ${mend}`));
  }
  const [program = "", ...args] = entries[0]?.launcher ?? [];
  const stale = commandFiles(configDir(env), [program, ...args])
    .filter(({ foreign, present, text }) => !foreign && present !== text)
    .map(({ name }) => name);
  if (stale.length > 0) problems.push(warning(`Missing or out of date in Gemini CLI: ${stale.join(", ")}. ${mend}`));
  problems.push(...switchedOff(settingsFiles(project.root, env).map((path) => readJson(path))));
  return { hooks: [dependents.has(project) ? "project" : "user"], problems };
}
