import { type Glance, glance } from "@cpr-memory/core/app/status-line";
import { isExpected, messageOf } from "@cpr-memory/core/base/errors";
import { counted } from "@cpr-memory/core/base/wording";
import { agentSetup } from "@cpr-memory/core/features/setup/wiring";
import type { StatusInput } from "@cpr-memory/core/ports/agent/setup";
import type { Command } from "commander";
import { open } from "../built-in-plugins.ts";
import { withExamples } from "../command.ts";
import { readStdin } from "../terminal/input.ts";
import { report, warn } from "../terminal/output.ts";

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

async function readPayload(): Promise<StatusInput> {
  const agent = await agentSetup(process.env);
  try {
    return agent.parseStatus?.((await readStdin()).trim() || "{}") as StatusInput;
  } catch {
    warn("Standard input is not the JSON that Claude Code gives a status line.");
    return agent.parseStatus?.("{}") as StatusInput;
  }
}

export default function define(command: Command): void {
  withExamples(command, "cpr init --statusline", "cpr statusline < payload.json")
    .addHelpText("after", "\nTo add it to a status line of your own, pipe that script's input to `cpr statusline`.")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const { cwd = process.cwd(), sessionId, contextUsed = null } = await readPayload();
      let seen: Glance;
      try {
        seen = glance(await open(cwd, process.env), sessionId);
      } catch (error) {
        // The client shows nothing at all for a command that fails.
        if (!isExpected(error)) throw error;
        warn(messageOf(error));
        seen = { compactions: null, sync: null, attention: "run cpr doctor" };
      }
      report(options, { contextUsed, ...seen }, describe);
    });
}
