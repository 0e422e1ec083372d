import { type Fields, isExpected, linesFrom, text, timeOf } from "@cpr-memory/core/kit";
import { OPENING } from "./records.ts";

const MAX_LINES = 2000;

/** What the first lines of a transcript say. */
export interface Head {
  /** The first message or compaction, if it has one yet. */
  first?: Fields;
  /** Whether any line is a record of the client's. */
  recognised: boolean;
  /** The latest time on a line above `first`. The lines that a fork writes first are younger than those it copies. */
  opened: number;
  unreadable?: boolean;
}

/** Other clients' records have such a `type` too, but no `message`. */
export function isConversation({ type, subtype, message }: Fields): boolean {
  return ((type === "user" || type === "assistant") && message !== undefined) || subtype === "compact_boundary";
}

export function headOf(path: string): Head {
  const head: Head = { recognised: false, opened: 0 };
  let lines = 0;
  try {
    for (const { record = {} } of linesFrom(path, 0, OPENING)) {
      if (isConversation(record)) return { ...head, recognised: true, first: record };
      head.recognised ||= Boolean(text(record.type) && (record.sessionId ?? record.leafUuid ?? record.messageId));
      if (!record.uuid) head.opened = Math.max(head.opened, timeOf(record));
      if (++lines >= MAX_LINES && !head.recognised) break;
    }
  } catch (error) {
    if (!isExpected(error)) throw error;
    head.unreadable = true;
  }
  return head;
}
