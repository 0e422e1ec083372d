/** Something worth saying at the right moment. */
export interface Reminder {
  /** One line, ready to be said. */
  text: string;
  /** No fewer than `text` has. */
  tokens: number;
  /** Of the lesson or entry that it tells. */
  id?: string;
  /** The session that it was learned in, which needs no reminding, and when. */
  session?: string;
  time?: number;
  /** The digest that a lesson was read from, as it was then. */
  digest?: [path: string, fingerprint: string];
}

/**
 * The reminders with this key or phrase, in the table's order. The table stays bytes and only matching lines are
 * parsed.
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
