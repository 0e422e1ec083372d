import type { FileChange } from "../../base/files/changes.ts";
import type { Project } from "../../base/places/project.ts";
import type { Problem } from "./problem.ts";

/** The program and first arguments that start this cpr, whatever PATH holds. */
export type Launcher = readonly [program: string, ...args: string[]];

export interface SetupTarget {
  /** Whose settings change: this user's in one repository, or in all of them. */
  scope: "project" | "user";
  /** Undefined where the user's settings are changed from outside any project. */
  project: Project | undefined;
  /** A folder in the cpr home for what uninstalling needs to know. It outlives the project's `.state/`. */
  receiptsDir: string;
}

export interface InstallOptions {
  launcher: Launcher;
  /** The cpr commands that the agent may run without asking. */
  allowed: readonly string[];
  statusLine: boolean;
}

export interface SetupPlan {
  changes: FileChange[];
  /** What was left as it is, and why. */
  remarks: string[];
}

export interface Inspection {
  /** Where the hooks are registered. Empty if nowhere. */
  hooks: ("project" | "user" | "plugin")[];
  problems: Problem[];
}

/** What the agent tells its status line. */
export interface StatusInput {
  cwd: string | undefined;
  sessionId: string | undefined;
  /** How full the context is, in percent. */
  contextUsed: number | undefined;
}

/** Connects an agent to cpr. Nothing here writes: the plans are applied by the caller. */
export interface AgentSetup {
  install(target: SetupTarget, options: InstallOptions): SetupPlan;
  uninstall(target: SetupTarget): SetupPlan;
  inspect(project: Project): Inspection;
  parseStatus(payload: string): StatusInput;
}
