import type { Ranked } from "../../model/lessons/score.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { ListedSession } from "../../workspace/memory/session-catalog.ts";
import type { View } from "./part.ts";

export interface BriefRequest {
  /** How many past sessions to list. */
  sessions: number;
  branch?: string;
  /** Where the reader works, from the project's root. */
  folder?: string;
  /** The session that will read it. It is not listed as a past one. */
  reader?: string;
  /** The reader was just compacted, and gets its own state back. */
  compacted?: boolean;
  /** A session that the reader takes over. It gets the same. */
  continued?: ListedSession;
  /** Every detail of decisions, and older notes too. */
  whole?: boolean;
  /** Only these parts. */
  views?: View[];
  /** Sessions about a topic that was asked for. */
  related?: { topic: string; sessions: ListedSession[] };
  /** Of all sessions, best first. */
  lessons?: Ranked<StoredLesson>[];
  notices?: string[];
  /** What other people and machines changed since this one's last session. */
  arrivals?: string[];
  /** A session is about to read it, so the next brief will read much the same files. */
  delivered?: boolean;
}
