import { CprError } from "../base/errors.ts";
import type { Tier } from "../model/documents/schema.ts";

/** A run of a unit's lines that all count the same. */
export interface Zone {
  /** Its first line in the file, from 1. It runs to the next zone. */
  line: number;
  /** Multiplies the score of a match in it: 1 for conversation text, and at most 3. */
  weight: number;
  mark?: "superseded" | "abandoned";
}

/** What a search can find: an entry, a run of plain Markdown, or a part of a session. Its text is already redacted. */
export interface Unit {
  /** Units with the same group give one result, as a session's digest, log and conversation do. */
  group: string;
  /** The group that it is an extract of, as a lesson is of its session. A match there counts for it too. */
  origin?: string;
  /** What `cpr show` calls it. */
  id?: string;
  kind: string;
  level: Tier;
  title: string;
  /** Words that hold for all of the text without being in it, such as the headings above it. */
  context: string;
  /** Its first line in the file, from 1. */
  line: number;
  /** Its lines, joined by `\n`. */
  text: string;
  /** At least one, in order. */
  zones: Zone[];
  author?: string;
  branch?: string;
  /** Such as `2026-03-05`. */
  day?: string;
  /** The paths that it mentions. */
  files: string[];
}

/** One file as the index knows it. */
export interface Source {
  /** Unique in the index. */
  name: string;
  folder: string;
  /** Changes whenever the file does. */
  version: string;
  units: Unit[];
  /** Why it could not be read. */
  problem?: string;
}

export interface IndexChange {
  /** Each replaces the source of the same name. */
  put?: Source[];
  remove?: string[];
  /** Replaces what `state` returns. */
  state?: string;
}

export interface Filters {
  kinds?: string[];
  levels?: Tier[];
  /** In any letter case. */
  author?: string;
  branch?: string;
  /** Days, both inclusive. A unit without a day matches neither. */
  since?: string;
  until?: string;
  /** A mentioned path, its last names, or a folder in it. */
  file?: string;
}

export interface Query extends Filters {
  /** As typed. Without any text, the newest units that pass the filters are the hits. */
  text: string;
  limit: number;
  /** What "yesterday" is counted from. */
  today: string;
}

export interface Hit extends Omit<Unit, "context" | "zones"> {
  source: string;
  /** The source's. Given it, cpr reads a file again that has changed, and so never shows what was taken out. */
  version?: string;
  /** The line of the best match. */
  matchLine: number;
  mark?: Zone["mark"];
  snippet: string;
  /** The matches in `snippet`, as start and exclusive end. */
  highlights: [number, number][];
  /** Higher is better. Scores from different indexes can be compared. */
  score: number;
}

/**
 * A disposable cache that several processes use at once. A method throws `IndexDamaged`, `IndexUnwritable` or
 * `IndexUnavailable` when that is why it failed.
 */
export interface SearchIndex {
  /** The caller's note of what has been indexed. */
  state(): Promise<string | undefined>;
  /** The version of each source in a folder, by name. Given `names`, it may leave the others out. */
  versions(folder: string, names?: string[]): Promise<Map<string, string>>;
  problems(): Promise<string[]>;
  /** Whole or not at all. It throws `IndexErased` if the index was erased since `state` was last called. */
  apply(change: IndexChange): Promise<void>;
  /** Upkeep that no search should wait for. The background worker calls it after each refresh. */
  compact?(): Promise<void>;
  /** Best first, one hit for each group. No text is a syntax error. */
  search(query: Query): Promise<Hit[]>;
  /** Leaves the index empty, with no byte of its text on disk, even if it is damaged or open elsewhere. */
  erase(): Promise<void>;
}

/** An index that keeps its files in `folder`, or that lives in memory if given none. */
export type SearchIndexFactory = (folder: string | undefined) => SearchIndex;

// An outside plugin has its own copy of these classes, so they are told apart by name.
export class IndexDamaged extends Error {
  override readonly name: string = "IndexDamaged";
}

export class IndexUnwritable extends Error {
  override readonly name: string = "IndexUnwritable";
}

/** It cannot run on this machine. The message says what is missing, and `erase` still works. */
export class IndexUnavailable extends CprError {
  override readonly name: string = "IndexUnavailable";
}

export class IndexErased extends Error {
  override readonly name: string = "IndexErased";
}
