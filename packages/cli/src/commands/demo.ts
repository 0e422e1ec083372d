import type { Command } from "commander";
import { withExamples } from "../command.ts";
import { sampleBrief } from "../demo/run.ts";
import { print } from "../terminal/output.ts";

export default function define(command: Command): void {
  withExamples(command, "cpr demo")
    .addHelpText("after", "\nIt works in a temporary folder and removes it. Your settings and memory are not touched.")
    .action(() => {
      print("In a sample Claude Code session, an agent finds out why checkout totals are a cent off.");
      print("cpr captures it, and the next session starts with this brief:\n");
      print(sampleBrief().replace(/^(?=.)/gm, "    "));
      print("\nNothing was kept. To do this for your own sessions, run `cpr init` in a project.");
    });
}
