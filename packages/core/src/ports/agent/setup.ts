import type { FileChange } from "../../base/files/changes.ts";
import type { Project } from "../../base/places/project.ts";

/**
 * What an agent may run without asking: commands that read memory, add to it or correct it restorably. Those that
 * approve, share, delete for good, rewrite the project's files or move private text to the team stay with the user.
 */
export const AGENT_COMMANDS: readonly string[] = [
  ...["resume", "search", "show", "log", "history", "status", "lint"],
  ...["remember", "todo", "decide", "note", "scratch", "record", "forget", "edit"],
  ...["success", "failure", "search", "list"].map((verb) => `knowledge ${verb}`),
];

/** Something that `cpr status` and `cpr doctor` report. Only an error makes `cpr doctor` fail. */
export interface Problem {
  level: "error" | "warning";
  /** What is wrong and how to mend it. */
  message: string;
}

export const error = (message: string): Problem => ({ level: "error", message });
export const warning = (message: string): Problem => ({ level: "warning", message });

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
  /** The launcher leads to a copy of cpr that is installed in this project. */
  ownCopy?: boolean;
  /** The cpr commands that the agent may run without asking. */
  allowed: readonly string[];
  statusLine: boolean;
}

/** What a session showed: a client of this version started cpr's MCP server, or the hooks that call it found none. */
export type ServerReport =
  { running: true; version: string; sessionId: string | undefined } | { running: false; sessionId: string };

export interface RenewOptions {
  launcher: Launcher;
  /** Whether an entry's launcher leads to the running cpr. What another copy installed is to be left alone. */
  isThisCpr(launcher: readonly string[]): boolean;
  /** Undefined after an upgrade of cpr. */
  server: ServerReport | undefined;
}

export interface SetupPlan {
  changes: FileChange[];
  /** What was left as it is, and why. */
  remarks: string[];
}

export interface Inspection {
  /** Where the hooks are registered, or for an agent without hooks its MCP server. Empty if nowhere. */
  hooks: ("project" | "user" | "plugin")[];
  problems: Problem[];
}

/** Something that the user must allow in the agent itself before cpr works there. cpr never grants it. */
export interface Consent {
  /** What to do, as a sentence: "Open /hooks in Acme and approve cpr's hooks." */
  step: string;
  /** Undefined where that cannot be found out: `cpr init` then names the step, and `cpr doctor` does not. */
  given: boolean | undefined;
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
  /**
   * Brings what `install` wrote up to date, with nobody there to ask: it grants nothing, and puts back nothing that the
   * user took out. Undefined where this cpr is not installed, or has nothing to do.
   */
  renew?(target: SetupTarget, options: RenewOptions): SetupPlan | undefined;
  inspect(project: Project, receiptsDir: string): Inspection;
  /** Asked once cpr is installed for `target`. */
  consents?(target: SetupTarget): Consent[] | Promise<Consent[]>;
  /** For an agent with a status line. It throws, or gives undefined, if the payload is not this agent's. */
  parseStatus?(payload: string): StatusInput | undefined;
}
