import { createHash, randomBytes } from "node:crypto";
import type { Entry } from "./document.ts";

function toId(bytes: Buffer, length: number): string {
  return bytes.readBigUInt64BE().toString(36).padStart(length, "0").slice(-length);
}

/** Random, never counted, so that two machines offline do not pick the same one. */
export function randomId(length = 6): string {
  return toId(randomBytes(8), length);
}

/** For what was captured or imported: every machine derives the same id from the same source. */
export function derivedId(source: string, length = 6): string {
  return toId(createHash("sha256").update(source).digest(), length);
}

/** What commands call an entry. One typed by hand has no id, so its first line stands in. */
export function idOf(entry: Entry): string {
  return entry.id ?? derivedId(entry.key);
}
