import type { LoadTier } from "../../model/tokens/report.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { Task } from "../../workspace/memory/tasks.ts";

export interface Decision {
  title: string;
  time?: string;
  author?: string;
  superseded: boolean;
  details: [name: string, value: string][];
}

export interface ShownConflict {
  path: string;
  line: number;
  versions: string[];
}

/** A session's last activity, or a compaction. */
export interface Moment {
  kind: "session" | "compaction";
  /** Milliseconds since 1970, or 0 for a log that has no date. */
  time: number;
  author: string;
  machine?: string;
  title: string;
  detail?: string;
  branch?: string;
  private: boolean;
}

export interface Timeline {
  /** Newest first. */
  moments: Moment[];
  /** These count the older ones too, which `moments` leaves out. */
  sessions: number;
  compactions: number;
}

export interface FileCost {
  path: string;
  tokens: number;
  /** Its budget in tokens if it has one, else its schema's limit in lines. */
  limit?: { used: number; of: number; unit: "tokens" | "lines" };
}

export interface TierCost {
  tier: LoadTier;
  tokens: number;
  /** How many files it has. Those of L3 are listed only if they have a budget. */
  count: number;
  files: FileCost[];
}

/** All that a report shows. Its text is redacted, and not yet escaped. */
export interface ReportContents {
  project: string;
  made: Date;
  withPrivate: boolean;
  brief: { text: string; tokens: number; budget: number };
  tasks: Task[];
  /** Newest first. */
  decisions: Decision[];
  /** Best first, each with the number of sessions that said it. None without private memory. */
  lessons: (StoredLesson & { sessions: number })[];
  timeline: Timeline;
  encoding: string;
  tiers: TierCost[];
  conflicts: ShownConflict[];
  /** What could not be read, and is therefore missing. */
  problems: string[];
}
