/**
 * What an agent may run without asking: commands that read memory or add to it. Those that approve, share, delete,
 * rewrite the project's files or move private text to the team stay with the user.
 */
export const AGENT_COMMANDS: readonly string[] = [
  ...["resume", "search", "show", "log", "history", "status", "lint"],
  ...["remember", "todo", "decide", "note", "scratch", "record"],
  ...["success", "failure", "search", "list"].map((verb) => `knowledge ${verb}`),
];
