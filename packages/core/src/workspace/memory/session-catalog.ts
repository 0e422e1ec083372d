import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { fingerprint, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { parseSessionLog, splitDated } from "../../model/session-log/log-parse.ts";
import { foldersOf, isElsewhere, isSlight } from "../../model/session-log/weight.ts";
import { type FileRef, isDerived, vaultFolder } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "./files.ts";

const SPACES = ["shared", "private"] as const;
const VERSION = 2;
/** How many sessions the short list holds: of all, and of each branch that was worked on lately. */
const NEWEST = 50;
const NEWEST_OF_BRANCH = 10;
const BRANCHES = 30;
/** A session in another part of the project counts as this much older than it is, and a slight one as twice that. */
const HANDICAP_MS = 30 * 86_400_000;
/** File systems keep time in ticks, so a second change just after a look can leave a folder's time as it was. */
const TICK_MS = 20;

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

type Weight = Pick<ListedSession, "slight" | "folders">;

/** What one log says of itself. An array, because there may be tens of thousands. */
type Row = [stamp: string, lastActivity: number, sessionId: string, branch: string, weight: Weight, problem?: string];
type Rows = Record<string, Row>;

/** Enough for the usual questions, and no larger with more sessions. */
interface ShortList {
  stamp: string;
  total: number;
  sessions: ListedSession[];
  /** The branches whose sessions are not all listed. */
  partial: string[];
  problems: string[];
}

const keyOf = ({ space, path }: FileRef): string => `${space}:${path}`;
const refOf = (key: string): FileRef =>
  ({ space: key.slice(0, key.indexOf(":")), path: key.slice(key.indexOf(":") + 1) }) as FileRef;

function newestFirst(a: ListedSession, b: ListedSession): number {
  return b.lastActivity - a.lastActivity || (a.file.path < b.file.path ? 1 : -1);
}

/** Newest first, with each session once. */
function sessionsOf(rows: Rows): ListedSession[] {
  const sessions = new Map<string, ListedSession>();
  const oldestFirst = Object.entries(rows).sort(([a, one], [b, other]) => one[1] - other[1] || (a < b ? -1 : 1));
  for (const [key, [, lastActivity, sessionId, branch, weight, problem]] of oldestFirst) {
    if (problem) continue;
    const file = refOf(key);
    const earlier = sessions.get(sessionId || key);
    sessions.set(sessionId || key, {
      file: file.space === "private" && earlier?.file.space === "shared" ? earlier.file : file,
      digest: file.space === "private" ? file : earlier?.digest,
      sessionId: sessionId || undefined,
      branch: branch || earlier?.branch,
      lastActivity,
      ...weight,
    });
  }
  return [...sessions.values()].sort(newestFirst);
}

function shortened(all: ListedSession[], known: string[] = []): Pick<ShortList, "sessions" | "partial"> {
  const counts = new Map<string | undefined, number>();
  const partial = new Set(known);
  // However many scripted runs follow, the latest real sessions stay at hand.
  const weighty = new Set(all.filter(({ slight }) => !slight).slice(0, NEWEST_OF_BRANCH));
  const sessions = all.filter((session, index) => {
    const { branch } = session;
    const count = counts.get(branch) ?? 0;
    const listed = index < NEWEST || (count < NEWEST_OF_BRANCH && (count > 0 || counts.size < BRANCHES));
    if (listed) counts.set(branch, count + 1);
    else if (branch) partial.add(branch);
    return listed || weighty.has(session);
  });
  return { sessions, partial: [...partial] };
}

/**
 * Finds session logs without reading them all. Its caches are checked against the times of the two folders, which
 * change when a log is added, removed or replaced. A log edited in place keeps its position until one of those happens.
 */
export class SessionCatalog {
  /** A start asks for the short list a dozen times. */
  private loaded: { version: string; list: ShortList | undefined } | undefined;

  constructor(private readonly files: MemoryFiles) {}

  /** By last activity, newest first, with the sessions of `branch` before the others. */
  recent({ branch, limit = Number.POSITIVE_INFINITY }: { branch?: string; limit?: number } = {}): ListedSession[] {
    const { sessions, total, partial } = this.short();
    const onBranch = (session: ListedSession): boolean => branch !== undefined && session.branch === branch;
    const enough = branch && partial.includes(branch) ? sessions.filter(onBranch).length : NEWEST;
    const from = limit <= enough || sessions.length === total ? sessions : this.all();
    return [...from.filter(onBranch), ...from.filter((session) => !onBranch(session))].slice(0, limit);
  }

  /** As `recent`, but slight sessions, and those outside `folder`, give way to the work before them. */
  weighed({ branch, folder = "", limit }: { branch?: string; folder?: string; limit: number }): ListedSession[] {
    const listed = [...this.recent({ branch, limit }), ...this.short().sessions];
    const age = ({ slight, folders = [], lastActivity }: ListedSession): number =>
      (slight ? 2 * HANDICAP_MS : isElsewhere(folders, folder) ? HANDICAP_MS : 0) - lastActivity;
    const away = (session: ListedSession): number => Number(branch !== undefined && session.branch !== branch);
    const each = new Map(listed.map((session) => [keyOf(session.file), session]));
    return [...each.values()].sort((a, b) => away(a) - away(b) || age(a) - age(b) || newestFirst(a, b)).slice(0, limit);
  }

  /** With `recentOnly`, the cost stays small even when there is no such session. */
  find(sessionId: string, { recentOnly = false }: { recentOnly?: boolean } = {}): ListedSession | undefined {
    const { sessions, total } = this.short();
    const matches = (session: ListedSession): boolean => session.sessionId === sessionId;
    return sessions.find(matches) ?? (recentOnly || sessions.length === total ? undefined : this.all().find(matches));
  }

  count(): number {
    return this.short().total;
  }

  /** A message for each log that could not be read, and is therefore not listed. */
  problems(): string[] {
    return this.short().problems;
  }

  /**
   * Runs `write`, which changes one digest, and brings the short list up to date without looking at any other log.
   * Call it while the memory is locked.
   */
  writing(file: FileRef, write: () => void): void {
    const before = this.saved();
    const isNew = !existsSync(this.files.absolute(file));
    write();
    if (!before) return;
    const [, lastActivity, sessionId, branch, weight] = this.rowOf(file, "");
    const earlier = before.sessions.find((session) => session.sessionId === sessionId);
    // An old session that comes back, or one that leaves a branch's short list, is left to the next full look.
    const leaves = earlier?.branch && earlier.branch !== branch && before.partial.includes(earlier.branch);
    const latest = lastActivity >= (earlier?.lastActivity ?? before.sessions[NEWEST - 1]?.lastActivity ?? 0);
    if (!sessionId || leaves || !latest || !(earlier || isNew)) return;
    const curated = earlier?.file.space === "shared" ? earlier.file : undefined;
    const session = {
      file: curated ?? file,
      digest: file,
      sessionId,
      branch: branch || undefined,
      lastActivity,
      ...weight,
    };
    const all = [session, ...before.sessions.filter((other) => other !== earlier)].sort(newestFirst);
    const { sessions, partial } = shortened(all, before.partial);
    const total = before.total + (earlier ? 0 : 1);
    writeCache(this.cache("recent"), { ...before, stamp: this.stamp(), total, sessions, partial });
  }

  /** Catches up with changed logs now, so that the next start of a session does not have to. */
  async warm(): Promise<void> {
    if (this.saved()) return;
    await new Promise((resume) => setTimeout(resume, TICK_MS + 5));
    this.short();
  }

  private cache(name: string): string {
    return join(this.files.stateDir("shared"), "cache", `sessions-${name}.json`);
  }

  private folders(): string[] {
    return SPACES.map((space) => this.files.absolute({ space, path: vaultFolder(space, "sessions") }));
  }

  private stamp(): string {
    return [VERSION, ...this.folders().map(fingerprint)].join(" ");
  }

  private saved(): ShortList | undefined {
    const [path, stamp] = [this.cache("recent"), this.stamp()];
    const version = fingerprint(path);
    if (this.loaded?.version !== version || this.loaded.list?.stamp !== stamp)
      this.loaded = { version, list: readCache<ShortList>(path) };
    const saved = this.loaded.list;
    return saved?.stamp === stamp && Array.isArray(saved.sessions) ? saved : undefined;
  }

  private short(): ShortList {
    return this.saved() ?? this.refresh().short;
  }

  private all(): ListedSession[] {
    const saved = readCache<{ stamp: string; rows: Rows }>(this.cache("all"));
    return saved?.stamp === this.stamp() ? sessionsOf(saved.rows) : this.refresh().all;
  }

  private refresh(): { short: ShortList; all: ListedSession[] } {
    const changed = this.folders().map((folder) => statSync(folder, { throwIfNoEntry: false })?.ctimeMs ?? 0);
    const settled = changed.every((time) => Math.abs(Date.now() - time) > TICK_MS);
    const stamp = settled ? this.stamp() : "unsettled";
    const saved = readCache<{ version?: number; rows?: Rows }>(this.cache("all"));
    const known = (saved?.version === VERSION && saved.rows) || {};
    const rows: Rows = {};
    for (const file of SPACES.flatMap((space) => this.files.list(space, vaultFolder(space, "sessions")))) {
      if (!/\.md$/i.test(file.path) || isDerived(file)) continue;
      const current = fingerprint(this.files.absolute(file));
      const row = known[keyOf(file)];
      rows[keyOf(file)] = row?.[0] === current ? row : this.rowOf(file, current);
    }
    const all = sessionsOf(rows);
    const problems = Object.values(rows).flatMap((row) => row[5] ?? []);
    const short = { stamp, total: all.length, ...shortened(all), problems: problems.slice(0, 20) };
    // With no logs there is nothing to save, and perhaps no memory folder to save it in.
    if (changed.some(Boolean)) {
      writeCache(this.cache("all"), { version: VERSION, stamp, rows });
      writeCache(this.cache("recent"), short);
    }
    return { short, all };
  }

  private rowOf(file: FileRef, stamp: string): Row {
    try {
      const log = parseSessionLog(this.files.read(file) ?? "");
      const time = log.lastActivity ?? log.started ?? splitDated(file.path.replace(/^.*\//, "")).time;
      const weight = { slight: isSlight(log), folders: foldersOf(log) };
      return [stamp, Date.parse(time ?? "") || 0, log.sessionId ?? "", log.branch ?? "", weight];
    } catch (error) {
      return [stamp, 0, "", "", {}, messageOf(error)];
    }
  }
}

export const sessionCatalog: Provider<SessionCatalog> = provide(SessionCatalog, [files]);
