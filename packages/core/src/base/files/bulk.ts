import { execFile } from "node:child_process";
import { statfsSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import { breathe, inParallel } from "../parallel.ts";

export interface NewFile {
  path: string;
  data: string | Uint8Array;
  mode: number | undefined;
}

/** Flushing a whole disk also waits for what other programs wrote, which only pays for this many files. */
const MANY = 500;
/** ext4, XFS, Btrfs, F2FS, ZFS, overlayfs and tmpfs. On FUSE and network drives `syncfs` may not reach the store. */
const HONOUR_SYNCFS = [0xef53, 0x58465342, 0x9123683e, 0xf2f52010, 0x2fc12fc1, 0x794c7630, 0x01021994];

async function writtenWithOneFlush(folder: string, files: NewFile[]): Promise<boolean> {
  if (process.platform !== "linux" || !HONOUR_SYNCFS.includes(statfsSync(folder).type)) return false;
  for (const { path, data, mode } of files) {
    writeFileSync(path, data, { mode });
    await breathe();
  }
  // Node has no `syncfs` of its own.
  return promisify(execFile)("/bin/sync", ["-f", folder]).then(
    () => true,
    () => false,
  );
}

/** Writes files in one folder, and resolves once all are on the disk. Until then, any of them may be cut short. */
export async function writeAllFlushed(folder: string, files: NewFile[]): Promise<void> {
  if (files.length >= MANY && (await writtenWithOneFlush(folder, files))) return;
  await inParallel(files, ({ path, data, mode }) => writeFile(path, data, { flush: true, mode }));
}
