import { existsSync, readdirSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { readCache } from "../../base/files/read.ts";
import { type Project, upFrom } from "../../base/places/project.ts";

/** Where a project's outboxes may be. Every hook looks, so this is apart from the code that reads and writes them. */
export interface OutboxPlaces {
  /** The same in every folder. It tells projects apart, and outlasts a rename. */
  name: string;
  /** The folders that a sandbox may have been started in, the best first. */
  hosts: string[];
  /** Holds a note of each other folder that has one. */
  board: string;
}

/** `starts` are where hooks saw sessions start. */
export function outboxPlaces({ root, memoryDir, stateDir }: Project, cwd: string, starts: string[]): OutboxPlaces {
  const downToHere = upFrom(cwd).filter((folder) => folder.startsWith(root));
  return {
    name: `.cpr-outbox-${(existsSync(memoryDir) ? statSync(memoryDir).ino : 0).toString(36)}`,
    hosts: [stateDir, ...downToHere.reverse(), ...starts, cwd],
    // Not $TMPDIR, which a sandbox changes.
    board: join(process.platform === "win32" ? tmpdir() : "/tmp", `cpr-outboxes-${checksum(memoryDir).toString(36)}`),
  };
}

/** The folders that look like an outbox. Whether they are is for `Outbox` to say. */
export function foundIn({ name, hosts, board }: OutboxPlaces): string[] {
  let notes: string[] = [];
  try {
    if (existsSync(board)) notes = readdirSync(board);
  } catch {
    // It is another user's.
  }
  const all = new Set([...hosts, ...notes.map((note) => String(readCache(join(board, note))))]);
  return [...all].map((host) => join(host, name)).filter((folder) => existsSync(folder));
}
