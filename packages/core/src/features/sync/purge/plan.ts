import { UsageError } from "../../../base/errors.ts";
import { readText } from "../../../base/files/read.ts";
import { folded, PURGED, type PurgeRequest } from "../../../model/commits/purge.ts";
import { parseSessionLog } from "../../../model/session-log/log-parse.ts";
import {
  belongsTo,
  type FileRef,
  isDerived,
  rawFolder,
  type Space,
  slugOf,
  vaultFolder,
} from "../../../model/spaces.ts";
import type { EventLog } from "../../../workspace/memory/event-log.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { HistoryLog } from "../history/log.ts";
import { everyFileIn, glimpseOf } from "./files.ts";

/** A purge stays in force, so a shorter text would go on taking pieces out of ordinary words. */
const MIN_LENGTH = 4;
const MAX_LINES = 200;

export interface SpacePurge extends PurgeRequest {
  /** The files that have it, now or in history. */
  found: string[];
}

/** Each line is purged by itself, since memory may hold it indented or quoted. File names hold it as a slug. */
export function textsToPurge(typed: string): string[] {
  const lines = typed.split(/\r\n|\n|\r/).flatMap((line) => line.trim() || []);
  if (lines.length > MAX_LINES) throw new UsageError(`At most ${MAX_LINES} lines can be purged at once.`);
  const isLongEnough = (text: string): boolean => Buffer.byteLength(text) >= MIN_LENGTH;
  // A machine that compares letters as they are stored needs both spellings.
  const spellings = lines.flatMap((line) => [line.normalize("NFC"), line.normalize("NFD")]);
  const usable = spellings.map(folded).filter((line) => isLongEnough(line) && !PURGED.includes(line));
  if (usable.length === 0) {
    throw new UsageError(`Give a text of at least ${MIN_LENGTH} characters that is not part of "${PURGED}".`);
  }
  const slugs = usable.map((line) => slugOf(line, line.length)).filter((slug) => slug.includes("-"));
  return [...new Set([...usable, ...slugs.filter(isLongEnough)])];
}

function readable(files: MemoryFiles, file: FileRef): string {
  try {
    return files.read(file) ?? "";
  } catch {
    // Sync names the file, and takes nothing from it.
    return "";
  }
}

export function planTextPurge(files: MemoryFiles, log: HistoryLog, space: Space, texts: string[]): SpacePurge {
  const holds = (text: string): boolean => {
    const spellings = [...new Set([text, text.normalize("NFC")])].map(folded);
    return spellings.some((plain) => texts.some((each) => plain.includes(each)));
  };
  const mayHold = (file: FileRef): boolean => {
    try {
      return holds(readText(files.absolute(file)) ?? "");
    } catch {
      const glimpse = glimpseOf(files.absolute(file));
      if (!belongsTo(space, file.path)) return holds(glimpse ?? "");
      if (glimpse === undefined) return true;
      // In an unknown encoding, only a text's ASCII parts can rule a file out.
      const plain = folded(glimpse);
      return texts.some((each) => each.split(/[^ -~]+/).every((part) => plain.includes(part)));
    }
  };
  const present = everyFileIn(files, space).filter((file) => holds(file.path) || mayHold(file));
  const found = [...new Set([...present.map(({ path }) => path), ...log.pathsHolding(holds)])].sort();
  return { texts, paths: [], sessions: [], found };
}

/** Every session log that a space has or ever had, with its session's id. */
export function sessionLogsOf(files: MemoryFiles, log: HistoryLog, space: Space): Map<string, string | undefined> {
  const folder = `${vaultFolder(space, "sessions")}/`;
  const logs = new Map<string, string | undefined>();
  for (const file of files.list(space, folder.slice(0, -1))) {
    if (!isDerived(file)) logs.set(file.path, parseSessionLog(readable(files, file)).sessionId);
  }
  for (const { changes } of log.versions()) {
    for (const { path, after } of changes) {
      if (!after || logs.has(path) || !path.startsWith(folder)) continue;
      logs.set(path, parseSessionLog(log.contents.find(after) ?? "").sessionId);
    }
  }
  return logs;
}

/** A session's logs, its conversation, and the events that quote it. */
export function planSessionPurge(events: EventLog, space: Space, logs: string[], sessionId?: string): SpacePurge {
  const raw = space === "private" ? logs.map((path) => rawFolder(path.replace(/^.*\/|\.md$/g, ""))) : [];
  const names = [...logs, ...(sessionId ? [sessionId] : [])];
  const quoting = events.recent({
    spaces: [space],
    withGone: true,
    where: ({ text }) => names.some((name) => text.includes(name)),
  });
  const paths = [...logs, ...raw];
  const sessions = sessionId && space === "private" ? [sessionId] : [];
  return { texts: [...new Set(quoting.map(({ text }) => text))], paths, sessions, found: paths };
}
