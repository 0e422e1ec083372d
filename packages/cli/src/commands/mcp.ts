import { resolve } from "node:path";
import type { Command } from "commander";
import { withExamples } from "../command.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr mcp", "cpr mcp --dir ~/code/shop")
    .option("--dir <folder>", "the project, for a client that does not start the server in it")
    .action(async ({ dir = "." }: { dir?: string }) => {
      const { serve } = await import("../mcp/serve.ts");
      serve(resolve(dir), process.env);
    });
}
