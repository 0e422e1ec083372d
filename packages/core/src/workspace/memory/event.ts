import { findStamp, formatStamp, withoutMarks } from "../../model/documents/stamp.ts";

/** One line of the changelog. */
export interface MemoryEvent {
  id: string;
  /** With its UTC offset. */
  time: string;
  author: string;
  machine: string;
  /** Such as `todo.add`, `decide` or `compaction`. */
  action: string;
  text: string;
}

const LINE = /^[-*] (\d{4}-\d\d-\d\dT\S+) ([^@\n]+)@(\S+) ([\w.-]+):(?: (.*))?$/s;

export function formatEvent({ id, time, author, machine, action, text }: MemoryEvent): string {
  return `- ${time} ${author}@${machine} ${action}: ${text} ${formatStamp({ id })}`;
}

/** Undefined for a line that is not an event. */
export function parseEvent(line: string): MemoryEvent | undefined {
  const [, time, author, machine, action, text = ""] = LINE.exec(withoutMarks(line).trimEnd()) ?? [];
  if (!time || !author || !machine || !action || Number.isNaN(Date.parse(time))) return undefined;
  return { id: findStamp(line)?.id ?? "", time, author, machine, action, text };
}
