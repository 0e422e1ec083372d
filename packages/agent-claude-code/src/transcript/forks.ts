import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprint, linesFrom, text, timeOf } from "@cpr-memory/core/kit";
import { headOf } from "./head.ts";
import { sessionIdOf, sessionOf } from "./layout.ts";
import { OPENING } from "./records.ts";

interface Beginning {
  sessionId: string;
  uuid: string;
  time: number;
  compacted: boolean;
  opened: number;
}

interface Sibling {
  path: string;
  modified: number;
  created: number;
  size: number;
  beginning?: Beginning;
}

export interface Ancestor {
  sessionId: string;
  uuids: ReadonlySet<string>;
}

function beginningOf(sibling: Sibling): Beginning {
  if (!sibling.beginning) {
    const { first = {}, opened } = headOf(sibling.path);
    const time = timeOf(first);
    const compacted = first.subtype === "compact_boundary";
    sibling.beginning = {
      sessionId: sessionOf(sibling.path, first),
      uuid: text(first.uuid),
      time,
      compacted,
      opened: Math.max(opened, time),
    };
  }
  return sibling.beginning;
}

/** By what the files say if that tells them apart, since a copied folder has lost its files' own times. */
function byAge(a: Sibling, b: Sibling): number {
  const opened = beginningOf(a).opened - beginningOf(b).opened;
  return opened || a.created - b.created || a.size - b.size || (a.path < b.path ? -1 : 1);
}

function uuidsIn(path: string): Set<string> {
  const uuids = new Set<string>();
  for (const { record } of linesFrom(path, 0, OPENING)) if (record?.uuid) uuids.add(text(record.uuid));
  return uuids;
}

/**
 * A fork copies its parent's records, from the start or the last compaction, and does not say so. Its parent is
 * an older transcript in the same folder that holds the fork's first record.
 */
export class ForkFinder {
  private readonly folders = new Map<string, { stamp: string; siblings: Sibling[] }>();

  /** Oldest first. Empty for a session that is no fork. */
  ancestorsOf(transcript: string): Ancestor[] {
    const siblings = this.siblings(dirname(transcript));
    const self = siblings.find(({ path }) => path === transcript);
    if (!self) return [];
    if (!self.beginning?.uuid) self.beginning = undefined;
    const own = beginningOf(self);
    if (!own.uuid) return [];
    // A file last written before that record cannot hold it, which spares reading nearly all of them.
    const since = Math.min(own.time, self.modified) - 60_000;
    const mayHold = (other: Sibling): boolean => {
      const { sessionId, uuid, time } = beginningOf(other);
      if (sessionId === own.sessionId) return false;
      return uuid === own.uuid ? byAge(other, self) < 0 : own.compacted && uuid !== "" && time < own.time;
    };
    return siblings
      .filter((other) => other !== self && other.modified >= since && mayHold(other))
      .sort(byAge)
      .flatMap((other) => {
        const uuids = uuidsIn(other.path);
        return uuids.has(own.uuid) ? { sessionId: beginningOf(other).sessionId, uuids } : [];
      });
  }

  private siblings(folder: string): Sibling[] {
    const stamp = fingerprint(folder);
    const known = this.folders.get(folder);
    if (known?.stamp === stamp) return known.siblings;
    const siblings = readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      const stats = sessionIdOf(name) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? { path, modified: stats.mtimeMs, created: stats.birthtimeMs, size: stats.size } : [];
    });
    this.folders.set(folder, { stamp, siblings });
    return siblings;
  }
}
