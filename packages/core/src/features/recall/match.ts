import { errorLine } from "../../model/shell/output.ts";
import type { Action } from "../../ports/agent/hooks.ts";
import { commandKey, errorKey, keysNamingCommand, keysNamingFile } from "./keys.ts";
import { lookUpPast } from "./past-table.ts";
import { lookUp, type Reminder } from "./table.ts";

/** Besides the line that capture would keep, this many others are tried: the same error may come second this time. */
const ERROR_LINES = 8;
const PER_KEY = 4;

/** The live table, and the paths of the past ones. */
export interface Tables {
  live: Buffer;
  past: readonly string[];
}

function lookUpAll({ live, past }: Tables, asked: string[]): Reminder[] {
  const keys = [...new Set(asked)];
  return [...keys.flatMap((key) => lookUp(live, key, PER_KEY)), ...lookUpPast(past, keys, PER_KEY)];
}

/** What worked when this error came up before. An error in general words has to come from the same command too. */
export function fixesFor(tables: Tables, { command = "" }: Action, error: string): Reminder[] {
  const all = error.split("\n").filter((line) => line.trim());
  const others = all.filter((line) => /error|fail|cannot|not found/i.test(line.slice(0, 400))).slice(0, ERROR_LINES);
  const keys = [errorKey(errorLine(error).text), ...others.map(errorKey).filter(({ specific }) => specific)];
  return lookUpAll(
    tables,
    keys.map(({ key, specific }) => (specific ? `error:${key}` : `error:${key}@${commandKey(command)}`)),
  );
}

/** Failed attempts and decisions that name the command, or the file by its path from the project root. */
export function warningsFor(tables: Tables, { command, file }: Action): Reminder[] {
  const byCommand = command ? [`failed:${commandKey(command)}`, ...keysNamingCommand(command)] : [];
  return lookUpAll(tables, [...byCommand, ...[file ?? []].flat().flatMap(keysNamingFile)]);
}
