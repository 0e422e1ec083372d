import { homedir } from "node:os";
import { join, sep } from "node:path";
import type { Environment, SetupTarget } from "@cpr-memory/core";
import type { JsonText, Project } from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";

/** Where one scope's settings are. */
export interface Place {
  /** The folder that holds `commands/`. */
  folder: string;
  settings: string;
  /** The path to `mcpServers` in the client's state file. */
  servers: string[];
}

/** Only the main worktree's top folder is read from every subfolder and every worktree. */
export function topFolder(project: Project): string {
  return project.checkout?.mainRoot ?? project.root;
}

/** Holds the MCP servers that are this user's alone. Unlike `.mcp.json` it is never committed and needs no approval. */
export function stateFile(env: Environment): string {
  return join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
}

const entryOf = (folder: string): string[] => ["projects", folder.replaceAll(sep, "/")];

export const projectEntry = (project: Project): string[] => entryOf(topFolder(project));

export const serversOf = (folder: string): string[] => [...entryOf(folder), "mcpServers"];

export function allProjectEntries(state: JsonText): string[][] {
  return Object.keys(state.get(["projects"]) ?? {}).map((folder) => ["projects", folder]);
}

export function userPlace(env: Environment): Place {
  return { folder: configDir(env), settings: join(configDir(env), "settings.json"), servers: ["mcpServers"] };
}

export function placeAt(top: string): Place {
  const folder = join(top, ".claude");
  return { folder, settings: join(folder, "settings.local.json"), servers: serversOf(top) };
}

export const projectPlace = (project: Project): Place => placeAt(topFolder(project));

export function placeOf({ scope, project }: SetupTarget, env: Environment): Place {
  return scope === "project" && project ? projectPlace(project) : userPlace(env);
}

/** The settings files that apply in a project, the one that wins first. */
export function settingsFiles(project: Project | undefined, env: Environment): string[] {
  const own = project ? [projectPlace(project).settings, join(project.root, ".claude", "settings.json")] : [];
  return [...own, userPlace(env).settings];
}
