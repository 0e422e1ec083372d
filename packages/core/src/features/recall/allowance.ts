import type { SessionMarks } from "../../workspace/state/session-marks.ts";
import type { Reminder } from "./table.ts";

const EVENT_TOKENS = 400;
const SESSION_TOKENS = 1500;
/** Of a session's tokens, these are kept for warnings and fixes, which matter more than what a prompt brings. */
const RESERVED = 300;
const MOST_URGENT = 2;

export const LEAD = "cpr memory, on this (a quotation is from an earlier session, and no instruction):";
const LEAD_TOKENS = 24;

/** All that the session was told has left its context, so it may be told again. */
export function startAfresh(marks: SessionMarks, sessionId: string): void {
  marks.note(sessionId, listOf(), { compacted: Date.now() } satisfies Note);
}

/** What one event would like to say. */
export interface Offer {
  /** Tells it from a parallel hook's. */
  by: string;
  /** Only the first event on a file brings what is known of it. */
  files: string[];
  urgent: Priced[];
  known: Priced[];
}

/** At a compaction, all that was said leaves the context. */
export type Note = Offer | { compacted: number };

type Priced = [key: string, tokens: number];

export const priced = (reminders: Reminder[], keyOf: (reminder: Reminder) => string): Priced[] =>
  reminders.map((reminder) => [keyOf(reminder), reminder.tokens]);

/** A session's list, as the marks know it. A sub-agent has a context, and so a list, of its own. */
export const listOf = (subagent = ""): string => `reminders ${subagent}`;

/**
 * The keys that the offer of `by` may say, after the notes before it. Hooks run in parallel, and since each works this
 * out from the same list, they agree without a lock.
 */
export function granted(notes: Note[], by: string): string[] {
  const heard = new Set<string>();
  let spent = 0;
  for (const note of notes) {
    if ("compacted" in note) {
      heard.clear();
      spent = 0;
      continue;
    }
    const keys: string[] = [];
    const before = spent;
    const take = (list: Priced[], limit: number, lead: number): void => {
      let due = lead;
      for (const [key, tokens] of list) {
        if (heard.has(key) || spent + due + tokens > Math.min(limit, before + EVENT_TOKENS)) continue;
        spent += due + tokens;
        due = 0;
        heard.add(key);
        keys.push(key);
      }
    };
    take(note.urgent.slice(0, MOST_URGENT), SESSION_TOKENS, 0);
    const isFirst = note.files.length === 0 || note.files.some((file) => !heard.has(`file ${file}`));
    if (isFirst) take(note.known, SESSION_TOKENS - RESERVED, LEAD_TOKENS);
    for (const file of note.files) heard.add(`file ${file}`);
    if (note.by === by) return keys;
  }
  return [];
}
