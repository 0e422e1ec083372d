import { printable } from "../../base/wording.ts";
import { inertLine } from "../../model/documents/inert.ts";

/** Something worth saying at the right moment. */
export interface Reminder {
  text: string;
  /** The session that it was learned in, which needs no reminding. */
  session?: string;
  /** For a topic file: the content words of its name, and of its text. */
  topic?: { name: string[]; words: string[] };
}

export interface KeyedReminder extends Reminder {
  /** None has white space in it. Neighbours can be looked up together, as a phrase. */
  keys: string[];
}

/** One line of a table: the keys between spaces, a tab, and the reminder as JSON. */
export function toLine({ keys, ...reminder }: KeyedReminder): string {
  return ` ${keys.join(" ")} \t${JSON.stringify({ ...reminder, text: inertLine(printable(reminder.text)) })}\n`;
}

/**
 * The reminders with this key or phrase, in the table's order. The table stays bytes and only matching lines are
 * parsed, so a hook can afford one that covers years of sessions.
 */
export function lookUp(table: Buffer, key: string, limit: number): Reminder[] {
  const found: Reminder[] = [];
  const needle = Buffer.from(` ${key} `);
  for (let at = table.indexOf(needle); at >= 0 && found.length < limit; ) {
    const end = table.indexOf("\n", at);
    if (end < 0) break;
    const tab = table.lastIndexOf("\t", end);
    try {
      if (tab > at) found.push(JSON.parse(table.toString("utf8", tab + 1, end)));
    } catch {
      // A damaged line reminds of nothing.
    }
    at = table.indexOf(needle, end);
  }
  return found;
}
