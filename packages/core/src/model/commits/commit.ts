import type { Patch } from "./patch.ts";

/** A commit's id is `<generation>-<hash>`. Its generation is one more than its parents' highest. */
export const COMMIT_ID: RegExp = /^[1-9]\d{0,11}-[\da-f]{32}$/;

/** The hash of each file's text, by path. */
export type Tree = ReadonlyMap<string, string>;

export interface Change {
  path: string;
  /** Of the resulting text. Null deletes the file. */
  hash: string | null;
  /** The hash of the text that the patch applies to. Without it, the patch is the whole text. */
  from?: string;
  /** Left out when another parent has this text at this path. */
  patch?: Patch;
}

/** Recognises a purged text without holding it. */
export interface Fingerprint {
  length: number;
  checksum: number;
  hash: string;
}

export interface Purge {
  /** Random. It also salts the fingerprints. */
  id: string;
  texts: Fingerprint[];
  /** Hashes of the paths of files and folders. */
  paths: string[];
}

export type Edge = [id: string, parents: string[]];

/** Who wrote what lies behind a cut, where stamps do not say. */
export interface CutCredits {
  /** The keys of the paths that have any. */
  files: string[];
  lines: [key: string, authors: string, generation: number][];
}

export interface Cut {
  /** The commits behind the cut that a remote may still hold. */
  behind: Edge[];
  /** Those that it must not: they lie behind a purge, or were made before joining this remote. */
  gone: Edge[];
  /** Every purge so far. */
  purges: Purge[];
  credits?: CutCredits;
}

export interface Commit {
  /** Random, so that an id tells nothing of an encrypted commit. */
  nonce: string;
  kind: "edit" | "merge" | "cut";
  parents: string[];
  author: string;
  machine: string;
  time: string;
  /** Against the first parent. A cut lists every file, whole. */
  changes: Change[];
  /** By the hash of a path: the versions of entries that this commit replaced or deleted. A cut has all so far. */
  retired: [path: string, versions: string[]][];
  cut?: Cut;
}

export function generationOf(id: string): number {
  return Number.parseInt(id, 10);
}

export function generationAfter(parents: string[]): number {
  return 1 + parents.reduce((highest, id) => Math.max(highest, generationOf(id)), 0);
}

export function oldestFirst(a: string, b: string): number {
  return generationOf(a) - generationOf(b) || (a < b ? -1 : Number(a > b));
}

/** What people see and type. */
export function shortId(id: string): string {
  return id.slice(0, id.indexOf("-") + 8);
}
