import { type Glance, statusLine } from "@cpr-memory/core/app/status-line";
import { readStatusInput } from "@cpr-memory/core/features/setup";
import { counted, isExpected, messageOf } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { agentsHere, builtInAgents } from "../agents.ts";
import { open } from "../built-in-plugins.ts";
import { withExamples } from "../command.ts";
import { readStdin } from "../terminal/input.ts";
import { output, warn } from "../terminal/output.ts";

type Line = Glance & { contextUsed: number | null };

function describe({ contextUsed, compactions, sync, attention }: Line): string {
  const parts = [
    contextUsed !== null && `context ${Math.round(contextUsed)}%`,
    compactions !== null && counted(compactions, "compaction"),
    sync,
    attention,
  ];
  return ["cpr", ...parts.filter(Boolean)].join(" · ");
}

function unread(error: unknown): string {
  warn(messageOf(error));
  return "";
}

export default function define(command: Command): void {
  withExamples(command, "cpr init --statusline", "cpr statusline < payload.json")
    .addHelpText("after", "\nTo add it to a status line of your own, pipe that script's input to `cpr statusline`.")
    .option("--agent <name>", "the agent that sends the input (default: the first that can read it)")
    .option("--json", "print JSON")
    .action(async (options: { agent?: string; json?: boolean }) => {
      const known = options.agent ? await agentsHere() : builtInAgents();
      const input = await readStatusInput(known, options.agent, await readStdin().catch(unread));
      if (typeof input === "string") warn(input);
      const { cwd = process.cwd(), sessionId = undefined, contextUsed = null } = typeof input === "string" ? {} : input;
      let seen: Glance;
      try {
        seen = (await open(cwd, process.env)).get(statusLine).glance(sessionId);
      } catch (error) {
        // The client shows nothing at all for a command that fails.
        if (!isExpected(error)) throw error;
        warn(messageOf(error));
        seen = { compactions: null, sync: null, attention: "run cpr doctor" };
      }
      output(options, { contextUsed, ...seen }, describe);
    });
}
