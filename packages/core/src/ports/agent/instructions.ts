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
