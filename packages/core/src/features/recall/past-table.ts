import { type KeyedFile, readKeyed } from "../../base/files/keyed-file.ts";
import { fingerprint } from "../../base/files/read.ts";
import { lookUp, type Reminder } from "./table.ts";

// A keyed file of past sessions' reminders. Under each key or phrase it lists the newest logs that have it.

/** A log's absolute path, its fingerprint when it was read, and its reminders as the lines of a table. */
export type PastLog = [path: string, stamp: string, lines: string];

/** No key or phrase begins with a tab. */
export const SOURCE = "\tsource";
export const logNumbered = (number: number): string => `\t${number}`;

function remindersIn(table: KeyedFile, key: string, limit: number): Reminder[] {
  const found: Reminder[] = [];
  for (const number of table.get<number[]>(key) ?? []) {
    const [path = "", stamp, lines = ""] = table.get<PastLog>(logNumbered(number)) ?? [];
    // A log that has since been edited or deleted gives none.
    if (stamp !== "absent" && fingerprint(path) === stamp) found.push(...lookUp(Buffer.from(lines), key, limit));
    if (found.length >= limit) break;
  }
  return found;
}

/** At most `limit` reminders for each key, from the first tables first. */
export function lookUpPast(paths: readonly string[], keys: string[], limit: number): Reminder[] {
  const lists = paths.map((path) => readKeyed(path, (table) => keys.map((key) => remindersIn(table, key, limit))));
  return keys.flatMap((_, index) => lists.flatMap((list) => list?.[index] ?? []).slice(0, limit));
}
