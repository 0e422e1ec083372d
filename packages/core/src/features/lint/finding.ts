export const RULES = {
  unreadable: "error",
  secret: "error",
  conflict: "error",
  "broken-entry": "error",
  "too-long": "error",
  "dead-pointer": "error",
  "dead-path": "warning",
  duplicate: "warning",
  "weak-pattern": "warning",
  "stale-pattern": "warning",
  "wordy-pattern": "warning",
} as const;
export type Rule = keyof typeof RULES;

/** What a check finds in one file. Lines are counted from 0, with `to` exclusive. */
export interface Fault {
  rule: Rule;
  from: number;
  /** The end of the text that the message may quote, if it is more than one line. */
  to?: number;
  message: string;
  /** A path. If git ignores it, this is no fault. */
  unlessIgnored?: string;
}

export interface Finding {
  path: string;
  /** Counted from 1. */
  line: number;
  severity: "error" | "warning";
  rule: Rule;
  message: string;
}
