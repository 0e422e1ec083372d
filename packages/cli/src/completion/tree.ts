import type { Command } from "commander";

/** What may be typed for an argument, or after an option. With no choices and no files, it is free text. */
export interface Value {
  name: string;
  choices: readonly string[];
  files: boolean;
}

export interface Flag {
  /** The short and the long spelling. */
  names: string[];
  description: string;
  value?: Value;
}

/** A command, as far as a shell needs to know it. */
export interface Completable {
  /** From `cpr` down to its own name. */
  path: string[];
  aliases: string[];
  description: string;
  flags: Flag[];
  values: (Value & { repeats: boolean })[];
  commands: Completable[];
}

const FILE_NAMES = /file|path|dir|folder|transcript|url/i;

function valueNamed(name: string, choices: readonly string[] = []): Value {
  return { name, choices, files: choices.length === 0 && FILE_NAMES.test(name) };
}

export function treeOf(command: Command, above: string[] = []): Completable {
  const help = command.createHelp();
  const path = [...above, command.name()];
  return {
    path,
    aliases: command.aliases(),
    description: command.description(),
    flags: help.visibleOptions(command).map(({ short, long, flags, description, argChoices }) => {
      const name = /[<[]([^>\]]+)/.exec(flags)?.[1];
      const names = [short, long].filter((each) => each !== undefined);
      return { names, description, value: name ? valueNamed(name, argChoices) : undefined };
    }),
    values: command.registeredArguments.map((each) => ({
      ...valueNamed(each.name(), each.argChoices),
      repeats: each.variadic,
    })),
    commands: help
      .visibleCommands(command)
      .filter((each) => command.commands.includes(each))
      .map((each) => treeOf(each, path)),
  };
}

/** With each alias as a command of its own, which is what it is to a shell. */
export function withAliases(command: Completable, path: string[] = command.path): Completable {
  const commands = command.commands.flatMap((each) =>
    [...each.path.slice(-1), ...each.aliases].map((name) => withAliases(each, [...path, name])),
  );
  return { ...command, path, commands };
}

/** The command and all below it. */
export function flattened(command: Completable): Completable[] {
  return [command, ...command.commands.flatMap(flattened)];
}

export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
