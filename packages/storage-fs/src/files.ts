import { constants } from "node:fs";
import { open, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { codeOf, piecesOf } from "@cpr-memory/core/kit";
import { temporaryName } from "./leftovers.ts";

// All of this is asynchronous, unlike the core's file functions: a stalled network drive must not block the time-out.

const PIECE_BYTES = 256 * 1024;
const RENAME_TRIES = 8;

export interface Transfer {
  signal: AbortSignal;
  moved(): void;
}

export async function ifPresent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** `checkSize` sees the size of the very file that is then read, even if another has since taken its name. */
export async function readWhole(path: string, checkSize: (bytes: number) => void, transfer: Transfer): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = await file.stat();
    checkSize(size);
    const bytes = Buffer.alloc(size);
    let length = 0;
    while (length < size) {
      transfer.signal.throwIfAborted();
      const { bytesRead } = await file.read(bytes, length, Math.min(PIECE_BYTES, size - length));
      if (bytesRead === 0) break;
      length += bytesRead;
      transfer.moved();
    }
    return bytes.subarray(0, length);
  } finally {
    await file.close();
  }
}

/** Whole or not at all. A symbolic link at `path` is replaced, not followed. */
export async function writeWhole(path: string, bytes: Uint8Array, mode: number, transfer: Transfer): Promise<void> {
  const temporary = join(dirname(path), temporaryName(basename(path)));
  try {
    const file = await open(temporary, "wx", mode);
    try {
      for (const piece of piecesOf(bytes, PIECE_BYTES)) {
        await writeFile(file, piece, { signal: transfer.signal });
        // Piece by piece: on a slow drive, one flush of a large file would look like silence.
        await file.sync();
        transfer.moved();
      }
    } finally {
      await file.close();
    }
    transfer.signal.throwIfAborted();
    await replace(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw Object.assign(error as Error, { path });
  }
}

/** Windows refuses a rename while a reader, a virus scanner or a sync client has either file open. */
async function replace(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === RENAME_TRIES || !["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "")) throw error;
      await new Promise((resume) => setTimeout(resume, 5 * 2 ** attempt));
    }
  }
}
