import type { FileRef } from "../../model/spaces.ts";

export interface ListedSession {
  /** The curated log if there is one, else the digest. */
  file: FileRef;
  /** The automatic digest, which is `file` itself unless a curated log has taken its place. */
  digest?: FileRef;
  sessionId?: string;
  branch?: string;
  /** Milliseconds since 1970: the later of the log's and the digest's. */
  lastActivity: number;
  /** A scripted run or small talk. */
  slight?: boolean;
  /** Where it changed files. */
  folders?: string[];
}

/** What one log says of itself. An array, because there may be a hundred thousand. */
export type Row = [
  log: string,
  stamp: string,
  lastActivity: number,
  sessionId: string,
  branch: string,
  weight: Pick<ListedSession, "slight" | "folders">,
  problem?: string,
];

/** The newest sessions of some kind, and whether they are all that there are. */
export interface Newest {
  sessions: ListedSession[];
  whole: boolean;
}

export const NONE: Newest = { sessions: [], whole: true };

export const keyOf = ({ space, path }: FileRef): string => `${space}:${path}`;
export const refOf = (key: string): FileRef =>
  ({ space: key.slice(0, key.indexOf(":")), path: key.slice(key.indexOf(":") + 1) }) as FileRef;

/** A session's logs are kept together under this. A log that names no session is one by itself. */
export const groupNamed = (sessionId: string): string => `session ${sessionId}`;
export const groupOfRow = ([log, , , sessionId]: Row): string => groupNamed(sessionId || log);
export const groupOf = ({ sessionId, file }: ListedSession): string => groupNamed(sessionId ?? keyOf(file));
export const isGroup = (key: string): boolean => key.startsWith(groupNamed(""));

/** The logs that speak for a session. */
export const logsOf = ({ file, digest }: ListedSession): FileRef[] =>
  digest && digest.space !== file.space ? [file, digest] : [file];

export function newestFirst(a: ListedSession, b: ListedSession): number {
  return b.lastActivity - a.lastActivity || (a.file.path < b.file.path ? 1 : -1);
}

/** The session that these logs are of. None if it has no log that can be read. */
export function sessionIn(group: readonly Row[]): ListedSession[] {
  let session: ListedSession | undefined;
  const oldestFirst = group.toSorted((a, b) => a[2] - b[2] || (a[0] < b[0] ? -1 : 1));
  for (const [log, , lastActivity, sessionId, branch, weight, problem] of oldestFirst) {
    if (problem) continue;
    const file = refOf(log);
    session = {
      file: file.space === "private" && session?.file.space === "shared" ? session.file : file,
      digest: file.space === "private" ? file : session?.digest,
      sessionId: sessionId || undefined,
      branch: branch || session?.branch,
      lastActivity,
      ...weight,
    };
  }
  return session ? [session] : [];
}

export function newestOf(sessions: ListedSession[], count: number): Newest {
  return { sessions: sessions.slice(0, count), whole: sessions.length <= count };
}

/** A list after these sessions changed. `belongs` says which of them are of its kind. */
export function amended(
  { sessions, whole }: Newest,
  changed: ListedSession[],
  belongs: (session: ListedSession) => boolean,
): Newest {
  const replaced = new Set(changed.map(groupOf));
  const last = sessions.at(-1);
  // Past the end of the list, sessions that it lacks may come first.
  const isPlaced = (session: ListedSession): boolean => whole || !last || newestFirst(session, last) < 0;
  const kept = sessions.filter((session) => !replaced.has(groupOf(session)));
  return { sessions: [...kept, ...changed.filter(belongs).filter(isPlaced)].sort(newestFirst), whole };
}
