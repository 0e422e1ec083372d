import { dirname } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  error,
  gone,
  hookEntries,
  type Inspection,
  type JsonText,
  notInSubmodules,
  notInWorktree,
  type Problem,
  type Project,
  readJson,
  SERVER,
  serverLauncher,
  warning,
} from "@cpr-memory/core/kit";
import { settingsFiles } from "../paths.ts";
import { commandFiles } from "./commands.ts";
import { HOOK_NAME, HOOKS, SERVERS } from "./entries.ts";
import { folderIn, hasHooks, otherFolders } from "./places.ts";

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

export function inspect(project: Project, env: Environment): Inspection {
  const files = settingsFiles(project.root, env).map((path) => readJson(path));
  const installed = files
    .map((json, index) => ({
      json,
      entries: hookEntries(json, HOOKS),
      ...(index === 0
        ? ({ scope: "project", mend: "cpr init --agent gemini" } as const)
        : ({ scope: "user", mend: "cpr init --global --agent gemini" } as const)),
    }))
    .filter(({ entries }) => entries.length > 0);
  const [first] = installed;
  if (!first) {
    if (otherFolders(project).some(hasHooks))
      return { hooks: ["project"], problems: [notInWorktree("Gemini CLI", "gemini")] };
    return {
      hooks: [],
      problems: [error("Gemini CLI's hooks are not installed, so sessions are not saved. Run `cpr init`.")],
    };
  }

  const problems = installed.flatMap(({ json, entries, mend }) => [
    ...gone(
      `The hooks in ${json.name} run`,
      entries.map(({ launcher }) => launcher),
      mend,
    ),
    ...gone("Gemini CLI starts the MCP server with", [serverLauncher(json, SERVERS)], mend),
  ]);
  const mend = `Run \`${first.mend}\`.`;
  const events = installed.flatMap(({ entries }) => entries.map(({ event }) => event));
  const lost = HOOKS.events.flatMap(({ name }) => (events.includes(name) ? [] : name));
  if (lost.length > 0) problems.push(error(`${first.json.name} lacks the hooks for ${lost.join(", ")}. ${mend}`));
  if (files.every((json) => json.get([...SERVERS, SERVER]) === undefined)) {
    problems.push(warning(`The MCP server is not registered with Gemini CLI. ${mend}`));
  }
  if (installed.every(({ scope }) => scope === "project")) {
    problems.push(...notInSubmodules("Gemini CLI", "gemini", project, (each) => hasHooks(folderIn(each, project))));
  }
  const [program = "", ...args] = first.entries[0]?.launcher ?? [];
  const stale = commandFiles(dirname(first.json.name), [program, ...args])
    .filter(({ foreign, present, text }) => !foreign && present !== text)
    .map(({ name }) => name);
  if (stale.length > 0) problems.push(warning(`Missing or out of date in Gemini CLI: ${stale.join(", ")}. ${mend}`));
  return { hooks: installed.map(({ scope }) => scope), problems: [...problems, ...switchedOff(files)] };
}
