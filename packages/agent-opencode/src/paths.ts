import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "@cpr-memory/core";

export const isOn = (variable: string | undefined): boolean => /^(?:1|true)$/i.test(variable ?? "");

export const homeOf = (env: Environment): string => env.HOME || homedir();

/** The client uses the XDG folders on every platform. */
export function configDir(env: Environment): string {
  return join(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "opencode");
}

export function dataDir(env: Environment): string {
  return join(env.XDG_DATA_HOME || join(homeOf(env), ".local", "share"), "opencode");
}

/** Where a released client keeps the sessions of all projects. */
export function databaseFile(env: Environment): string {
  return resolve(dataDir(env), env.OPENCODE_DB || "opencode.db");
}

/** Names one session of a store that holds many. An export is named by its path alone. */
export const locatorOf = (store: string, sessionId: string): string => `${store}#${sessionId}`;

/** From `top`, or the top of the disk, down to `folder`. */
export function foldersDownTo(folder: string, top?: string): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [...foldersDownTo(dirname(folder), top), folder];
}
