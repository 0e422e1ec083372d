import type { Outline } from "../../model/documents/outline.ts";

/** A file of instructions that an agent reads by itself, such as CLAUDE.md. */
export interface InstructionFile {
  /** From the project root with `/` between names, or absolute for one of the user's own. */
  path: string;
  absolute: string;
  text: string;
  /** The part of `text` that reaches the model. */
  loaded: string;
  /** False if the agent reads it only when it works on a matching file, or not at all. */
  atStart: boolean;
  /** `local` is this user's in this project, `user` this user's in every project. */
  scope: "project" | "local" | "user";
  importedBy?: string;
}

export interface Instructions {
  files: InstructionFile[];
  /** One message for each file that could not be read. */
  problems: string[];
  /** Imports and links that lead further out than the agent may go, and so were not read. */
  outside: string[];
}

/** Where a session starts. */
export interface SessionPlace {
  /** The real path of the folder that the agent is started in. */
  start: string;
  checkout?: { root: string; mainRoot: string };
}

/** How one agent finds its instructions. */
export interface AgentInstructions {
  /** The files that `cpr preserve` may write, as paths from a folder, best first. The first is created if none exists. */
  names: readonly string[];
  /** Folders, from the project root, where a new instruction file may appear. The root itself is understood. */
  folders: readonly string[];
  /** All that a session in `place` loads, the user's own files too. With no place, only the files inside `root`. */
  list(root: string, place?: SessionPlace): Instructions;
  /** The lines of `file`, from 0, that pull in another file, and so must stay where they are. */
  importLines?(file: string, outline: Outline): number[];
  /** Whether this real path is one person's file, whose text must not end up in a repository. */
  isPersonal?(file: string): boolean;
}
