import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { readState } from "../files/read.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** What belongs to this user rather than to one project. */
export interface Home {
  configFile: string;
  approvalsFile: string;
  /** The user space: PROFILE.md, and knowledge for all projects. */
  userDir: string;
  /** The default remote. */
  storeDir: string;
  /** Locks and sync state of the user space. */
  stateDir: string;
}

export function findHome(env: Environment): Home {
  const { config, data } = env.CPR_HOME
    ? { config: resolve(env.CPR_HOME), data: resolve(env.CPR_HOME) }
    : envPaths("cpr", { suffix: "" });
  return {
    configFile: join(config, "config.json"),
    approvalsFile: join(config, "approvals.json"),
    userDir: join(data, "user"),
    storeDir: join(data, "store"),
    stateDir: join(data, "state"),
  };
}

/** Holds this machine's copy of each git remote. */
export const gitCaches = (home: Home): string => join(home.stateDir, "git");

type Approvals = Record<string, { project?: string; remote?: string; plugins: string[] }>;

/** The terms of every approved project on this machine, by the path of its main root. Undefined if the list is damaged. */
export function savedApprovals(home: Home): Approvals | undefined {
  try {
    return readState(home.approvalsFile, "") ?? {};
  } catch {
    return undefined;
  }
}

/** A damaged list approves nothing. */
export function approvedProjects(home: Home): Approvals {
  return savedApprovals(home) ?? {};
}
