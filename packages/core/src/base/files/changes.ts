import { accessSync, chmodSync, constants, existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { CprError } from "../errors.ts";
import { readText } from "./read.ts";
import { writeAtomic } from "./write.ts";

/** One file's part in a plan. Undefined text means that the file is absent. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** What the change is about, for a person. cpr's own bookkeeping has none, and is not shown. */
  about?: string;
  /** For a new file. */
  mode?: number;
  /** Whether it is a program that its owner is to run. */
  executable?: boolean;
  /** Folders below this one go when the file's removal leaves them empty. */
  within?: string;
}

export const isChange = ({ before, after }: FileChange): boolean => before !== after;

export function actionOf({ before, after }: FileChange): "created" | "changed" | "removed" {
  if (before === undefined) return "created";
  return after === undefined ? "removed" : "changed";
}

function requireWritable(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(folder, constants.W_OK);
}

function remove({ path, within }: FileChange): void {
  rmSync(path);
  if (!within) return;
  for (let folder = dirname(path); folder.startsWith(within + sep); folder = dirname(folder)) {
    if (readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/** Checks every file before it touches one, so that a read-only folder does not leave a set-up half done. */
export function applyChanges(changes: FileChange[]): void {
  for (const { path } of changes) requireWritable(path);
  for (const change of changes) {
    // A running agent rewrites its own files.
    if (readText(change.path) !== change.before) {
      throw new CprError(`${change.path} was changed by another program just now. Run the command again.`);
    }
    if (change.after === undefined) remove(change);
    else writeAtomic(change.path, change.after, { mode: change.mode });
    if (change.executable && change.after !== undefined) chmodSync(change.path, statSync(change.path).mode | 0o100);
  }
}
