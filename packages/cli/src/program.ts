import { VERSION } from "@cpr-memory/core/kit";
import { Command, CommanderError, Option } from "commander";
import { ALIASES, CATALOG } from "./catalog.ts";
import { type DefineCommand, withExamples } from "./command.ts";
import { invoke } from "./invocation.ts";

/** A script may pass `--yes` to any command, without knowing which of them ask. */
function acceptYes(command: Command): void {
  for (const below of command.commands) acceptYes(below);
  const asks = command.options.some(({ long }) => long === "--yes");
  if (!asks && command.commands.length === 0) command.addOption(new Option("--yes").hideHelp());
}

/** Commander names a default subcommand that nobody typed, and takes a sentence that starts with a dash for a flag. */
function explainMistakes(command: Command): void {
  const actions = command.commands.map((below) => below.name());
  const outputError = (message: string, write: (text: string) => void): void => {
    const [typed = ""] = command.args;
    if (/too many arguments/.test(message) && actions.length > 0 && !actions.includes(typed)) {
      write(`error: cpr ${command.name()} needs an action first. Choose from ${actions.join(", ")}.\n`);
    } else
      write(message.replace(/^(error: unknown option '[^']* .*')/, "$1. Put -- before text that starts with a dash."));
  };
  for (const each of [command, ...command.commands]) each.configureOutput({ outputError });
}

/** The command tree. Only the commands that `wanted` accepts get their options and their code. */
export async function buildProgram(wanted: (name: string) => boolean): Promise<Command> {
  const program = new Command("cpr").description("Memory for coding agents.").version(VERSION);
  program.enablePositionalOptions().exitOverride();
  withExamples(program, "cpr init", "cpr resume", "cpr todo --help");
  for (const [group, commands] of Object.entries(CATALOG)) {
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(`${group}:`);
      if (ALIASES[name]) command.alias(ALIASES[name]);
      if (!wanted(name)) continue;
      const { default: define }: { default: DefineCommand } = await import(`./commands/${name}.ts`);
      define(command);
      acceptYes(command);
      explainMistakes(command);
    }
  }
  return program;
}

export function run(args: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  return invoke(async () => {
    const named = args[0] === "help" ? args[1] : args[0];
    const program = await buildProgram((name) => name === named || (named !== undefined && ALIASES[name] === named));
    await program.parseAsync(args, { from: "user" }).catch((error) => {
      // Commander has printed its own message or help.
      if (!(error instanceof CommanderError)) throw error;
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    });
  });
}
