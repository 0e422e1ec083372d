import { CprError } from "../../base/errors.ts";
import type { Environment } from "../../base/places/home.ts";
import type { Patience } from "./patience.ts";

/**
 * Bytes in, bytes out. Keys are made of `/`-separated parts of letters, digits, `.`, `_` and `-`, and no part starts
 * with a dot. No key is the folder of another, and no two differ only in case.
 */
export interface StorageAdapter {
  /** Undefined only when the key is absent. Any failure throws. */
  get(key: string): Promise<Uint8Array | undefined>;
  /** Whole or not at all. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Every whole key that starts with `prefix`, in any order. */
  list(prefix: string): AsyncIterable<string>;
  /** Deleting an absent key succeeds. */
  delete(key: string): Promise<void>;
  /** Returns at once. Calls in flight and later calls fail, and nothing keeps the process alive. */
  close(): Promise<void>;
  /** For `cpr doctor`: ways in which this store, as it is set up, could lose data. */
  warnings?(): Promise<string[]>;
  /**
   * For a purge: deletes what the store keeps of the folder `prefix` besides its keys. That is every old version, and
   * each copy whose name `isUnwanted`. It throws if any stays.
   */
  erase?(prefix: string, isUnwanted: (name: string) => boolean): Promise<void>;
  /**
   * For an address that names no server: the same, with the server that the environment chooses, if it chooses one.
   * The adapter itself goes by the address alone, so that no variable can move a remote.
   */
  locate?(): Promise<URL | undefined>;
  /**
   * For a store where each write is costly. The puts and deletes made while `work` runs may be held back, and reads see
   * them. They are all stored when this resolves. If it throws, any of them may be lost, but not out of order.
   */
  batch?<T>(work: () => Promise<T>): Promise<T>;
  /** Whether the store is open to people that it was not meant for: anyone at all, or all who can read the project. */
  isReadableBy?(who: "anyone" | "project"): Promise<boolean>;
}

export interface StorageOptions {
  env: Environment;
  /** Less for what a hook started than for a command that a person waits for. */
  patience?: Patience;
  /** True only for `cpr remote set` and the default store: a missing root may be created. */
  create?: boolean;
  /** True for the user's own remote, which other users of the machine are not to read. */
  private?: boolean;
  /** What to tell the user to do if the root is not there, where creating it would be wrong. */
  whenMissing?: string;
  /** The folder of the project that is open. */
  root?: string;
  /** True if reads may show the store as it was at the first one, with this adapter's own writes. */
  snapshot?: boolean;
}

/** Opens the store at `url`. A plain path arrives as a `file:` URL. */
export type StorageFactory = (url: URL, options: StorageOptions) => StorageAdapter | Promise<StorageAdapter>;

/** Whoever can write to a remote must not be able to exhaust a reader's memory. */
export const MAX_OBJECT_BYTES: number = 256 * 1024 * 1024;

const MAX_KEY_LENGTH = 512;

export function isKey(key: string): boolean {
  return key.length <= MAX_KEY_LENGTH && key.split("/").every((part) => /^[\w-][\w.-]*$/.test(part));
}

export function checkKey(key: string): void {
  if (isKey(key)) return;
  throw new CprError(
    `${JSON.stringify(key.slice(0, 100))} is not a storage key: use letters, digits, ".", "_" and "-" between slashes.`,
  );
}

/** A prefix is the start of a possible key, so it may be empty or end in a slash. */
export function checkPrefix(prefix: string): void {
  if (!isKey(`${prefix}x`)) checkKey(prefix);
}

export function checkSize(remote: string, key: string, bytes: number): void {
  if (bytes <= MAX_OBJECT_BYTES) return;
  throw new CprError(`Remote ${remote}: ${key} is larger than the limit of ${MAX_OBJECT_BYTES / 2 ** 20} MB.`);
}
