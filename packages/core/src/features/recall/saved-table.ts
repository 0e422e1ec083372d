import { readFileSync } from "node:fs";
import { fingerprint, ifPresent } from "../../base/files/read.ts";

const lastRead = new Map<string, { stamp: string; table: Buffer | undefined }>();

/** A table can be a megabyte, so a server, which opens the project anew for each event, reads only one that has changed. */
export function savedTable(path: string): Buffer | undefined {
  const stamp = fingerprint(path);
  if (lastRead.get(path)?.stamp !== stamp) lastRead.set(path, { stamp, table: ifPresent(() => readFileSync(path)) });
  return lastRead.get(path)?.table;
}
