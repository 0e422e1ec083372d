import { type Examined, examiner } from "@cpr-memory/core/app/status";
import type { SpaceState } from "@cpr-memory/core/features/sync";
import { counted, timestamp, toMinute } from "@cpr-memory/core/kit";
import type { Command } from "commander";
import { open } from "../built-in-plugins.ts";
import { withExamples } from "../command.ts";
import { columns } from "../terminal/columns.ts";
import { output } from "../terminal/output.ts";

const HOOK_PLACES = { project: "in this repository", user: "in your user settings", plugin: "from the plugin" };

function describeHooks({ title, hooks, mcpOnly }: Examined["installed"][number]): string {
  return `${title}${mcpOnly ? " (MCP only)" : ""}: ${hooks.map((place) => HOOK_PLACES[place]).join(" and ")}`;
}

function describeSync({ remote, team, encrypted, paused, lastSuccess, unsent }: SpaceState): string {
  const last = lastSuccess ? `last synced ${toMinute(timestamp(new Date(lastSuccess)))}` : "not synced yet";
  const facts = [team && "the team's", encrypted && "encrypted", paused ? "paused" : last, unsent && "changes to send"];
  return `${remote ?? "no valid address"} (${facts.filter(Boolean).join(", ")})`;
}

function describe({ status, installed }: Examined): string {
  const { sessions, lastSession, problems } = status;
  const facts = columns([
    ["Project", `${status.project ?? "no id"}, in ${status.root}${status.approved ? "" : " (not approved)"}`],
    ["Hooks", installed.map(describeHooks).join("; ") || "not installed"],
    ["Sessions", `${sessions}${lastSession ? `, the last at ${toMinute(lastSession)}` : ""}`],
    ["Compactions", String(status.compactions)],
    ["Working files", `${counted(status.openTasks, "open task")}, about ${status.workingTokens} tokens`],
    ...status.sync.map((state) => [`Sync, ${state.space}`, describeSync(state)]),
  ]);
  const findings = problems.map(({ level, message }) => `${level}: ${message}`);
  return `${facts}\n\n${findings.join("\n") || "Nothing needs attention."}`;
}

export default function define(command: Command): void {
  withExamples(command, "cpr status", "cpr status --json")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const examined = await (await open(process.cwd(), process.env)).get(examiner).examine(false);
      output(options, examined.status, () => describe(examined));
    });
}
