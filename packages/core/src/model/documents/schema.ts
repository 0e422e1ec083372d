import type { Entry } from "./document.ts";
import type { Outline } from "./outline.ts";

/** L1 is always in the brief, L2 is loaded on demand, L3 is reached by search. */
export type Tier = "L1" | "L2" | "L3";

/** The lines of one entry, counted from 0, with `to` exclusive. A span may lie inside another. */
export interface Span {
  kind: string;
  from: number;
  to: number;
  /** What the entry's place in the file says of it, where its own first line and fields do not. */
  implied?: { title?: string; checked?: boolean; fields?: Record<string, string> };
}

/** One kind of memory file. Editing, linting, the brief, search and merging all work from this description. */
export interface DocumentSchema {
  name: string;
  /** Paths from the root of a space. `*` stands for part of one name, `**` for any folders. */
  paths: string[];
  tier: Tier;
  maxLines?: number;
  /** Field names as they are written. Any bold `**Name**:` is a field; these also count without the bold. */
  fields?: string[];
  /** A line that starts a new block even with no blank line above it. */
  opener?: RegExp;
  /** Finds the entries. Lines in no span are kept, searched and merged as plain Markdown. */
  split(outline: Outline): Span[];
  /** Faults of one entry, for `cpr lint`. */
  lint?(entry: Entry): string[];
  /** Gives a plugin's entries a part of the brief. Without `live`, all of them are candidates, newest first. */
  brief?: { heading: string; live?(entry: Entry): boolean };
  /** Lets `cpr record NAME` add to a plugin's file. The default format is a list item with its fields nested. */
  record?: { path: string; section?: string; format?(title: string, fields: Record<string, string>): string };
}
