import { errorLine } from "../../model/shell/output.ts";
import type { Action } from "../../ports/agent/hooks.ts";
import { commandKey, contentWords, errorKey, keysNamingCommand, keysNamingFile } from "./keys.ts";
import { lookUp, type Reminder } from "./table.ts";

/** Besides the line that capture would keep, this many others are tried: the same error may come second this time. */
const ERROR_LINES = 8;
const PER_KEY = 4;

/** A prompt that only has one of these names in it is not yet about that topic. */
const BROAD_NAMES = new Set(
  contentWords(`test notes project general misc overview setup build command config api development architecture
  structure docs documentation workflow reference patterns conventions errors issues tools data user examples`),
);

function lookUpAll(tables: Buffer[], keys: string[]): Reminder[] {
  return tables.flatMap((table) => [...new Set(keys)].flatMap((key) => lookUp(table, key, PER_KEY)));
}

/** What worked when this error came up before. An error in general words has to come from the same command too. */
export function fixesFor(tables: Buffer[], { command = "" }: Action, error: string): Reminder[] {
  const all = error.split("\n").filter((line) => line.trim());
  const others = all.filter((line) => /error|fail|cannot|not found/i.test(line.slice(0, 400))).slice(0, ERROR_LINES);
  const keys = [errorKey(errorLine(error).text), ...others.map(errorKey).filter(({ specific }) => specific)];
  return lookUpAll(
    tables,
    keys.map(({ key, specific }) => (specific ? `error:${key}` : `error:${key}@${commandKey(command)}`)),
  );
}

/** Failed attempts and decisions that name the command, or the file by its path from the project root. */
export function warningsFor(tables: Buffer[], { command, file }: Action): Reminder[] {
  const byCommand = command ? [`failed:${commandKey(command)}`, ...keysNamingCommand(command)] : [];
  return lookUpAll(tables, [...byCommand, ...[file ?? []].flat().flatMap(keysNamingFile)]);
}

/** Topic files that the prompt names, or that hold most of its words. The best match comes first. */
export function topicsFor(table: Buffer, prompt: string): Reminder[] {
  const asked = contentWords(prompt.slice(0, 4000));
  const scored = lookUp(table, ":topic", Number.POSITIVE_INFINITY).flatMap((reminder) => {
    const { name = [], words = [] } = reminder.topic ?? {};
    const shared = asked.filter((word) => words.includes(word) && !name.includes(word)).length;
    const hits = name.filter((word) => asked.includes(word));
    const named = hits.length === name.length && hits.some((word) => name.length > 1 || !BROAD_NAMES.has(word));
    const strong = named || (shared >= (hits.length > 0 ? 2 : 4) && shared + hits.length >= asked.length * 0.6);
    return strong ? { reminder, score: shared + 3 * hits.length } : [];
  });
  return scored.sort((a, b) => b.score - a.score).map(({ reminder }) => reminder);
}
