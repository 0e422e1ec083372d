import type { Workspace } from "@cpr-memory/core/workspace";
import type { z } from "zod";

/** A tool of the MCP server: a thin shell over the operation that a command also uses. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  readOnly: boolean;
  /** An agent may show the model only the names of other tools until it asks for them. */
  alwaysLoad?: boolean;
  run(workspace: Workspace, input: z.output<Input>): Promise<string>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}
