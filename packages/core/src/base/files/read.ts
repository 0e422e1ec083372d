import { isUtf8 } from "node:buffer";
import { type Dirent, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { CprError, codeOf } from "../errors.ts";

export const MAX_FILE_BYTES: number = 32 * 1024 * 1024;

// A byte order mark stays in the text, so that writing it back gives the same bytes.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const isText = (bytes: Uint8Array): boolean => !bytes.includes(0) && isUtf8(bytes);

export function decodeText(bytes: Uint8Array, name: string): string {
  if (isText(bytes)) return utf8.decode(bytes);
  // Latin-1 has one character for each byte.
  const lines = Buffer.from(bytes)
    .toString("latin1")
    .split(/\r\n|\n|\r/);
  const line = lines.findIndex((each) => /[^ -~]/.test(each) && !isText(Buffer.from(each, "latin1"))) + 1;
  throw new CprError(`${name} is not UTF-8 text: line ${line} is binary or in another encoding. Save it as UTF-8.`);
}

/** The result of a file operation, or undefined when the file or folder is absent. Any other failure throws. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** A file's text, or undefined when it is absent. `name` is what errors call it. */
export function readText(path: string, name: string = path): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new CprError(`${name} is a folder, not a file.`);
  if (stats.size > MAX_FILE_BYTES) {
    throw new CprError(`${name} is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`);
  }
  return ifPresent(() => decodeText(readFileSync(path), name));
}

/** For state that can be rebuilt: a missing or damaged file reads as undefined. */
export function readCache<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) ?? undefined;
  } catch {
    return undefined;
  }
}

/** For state that cannot be rebuilt: only a missing file reads as undefined. `mend` says what to do about a damaged one. */
export function readState<T>(path: string, mend: string): T | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : (JSON.parse(withoutBom(text)) ?? undefined);
  } catch {
    throw new CprError(`${path} is damaged. ${mend}`);
  }
}

/** Changes whenever the file does. A copy or a clone cannot reproduce it, so a committed cache is never trusted. */
export function fingerprint(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "absent";
}

/** File systems keep time in ticks, so a second change within one leaves a file's or a folder's time as it was. */
export const TICK_MS = 20;

/** None if the folder is absent. */
export const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];

/** Whether a file, or a folder's list of names, may differ from what it was at `time`. No copy can date this back. */
export function changedSince(path: string, time: number | undefined): boolean {
  return time === undefined || (statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) >= time;
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, "");
}

export type Entry = Pick<Dirent, "name" | "isFile" | "isDirectory" | "isSymbolicLink">;

/** What a folder holds. On Windows, readdir calls every reparse point a link, OneDrive's files included. lstat tells them apart. */
export function entriesIn(folder: string): Entry[] {
  return readdirSync(folder, { withFileTypes: true }).map((item) => {
    const stats = item.isSymbolicLink() && lstatSync(join(folder, item.name), { throwIfNoEntry: false });
    return stats ? Object.assign(stats, { name: item.name }) : item;
  });
}
