import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { type KeyedFile, readKeyed, writeKeyed } from "../../base/files/keyed-file.ts";
import { fingerprint, readCache, TICK_MS } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { grouped } from "../../base/grouped.ts";
import { parseSessionLog, splitDated } from "../../model/session-log/log-parse.ts";
import { foldersOf, isSlight } from "../../model/session-log/weight.ts";
import { type FileRef, isDerived, vaultFolder } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";
import { groupOfRow, isGroup, keyOf, type Newest, newestFirst, newestOf, type Row, sessionIn } from "./session-rows.ts";

const SPACES = ["shared", "private"] as const;
const FORMAT = 3;
/** How many of the newest sessions are listed: of all, of those that are not slight, and of each branch. */
const LISTED = { all: 100, weighty: 10, ofBranch: 20 };
/** The most sessions that may have changed since the table was written. */
export const MOST_CHANGED = 300;
/** Among more logs than this, an edit is not worth building every cache again. The daily look does that. */
const LARGE = 2000;

/** No larger with more sessions. */
export interface Head {
  format: number;
  /** Of the two folders, when this last held. */
  stamp: string;
  /** Names the table, which has every session as it was at one time. The two lists are of that time too. */
  epoch: string;
  newest: Newest;
  weighty: Newest;
  /** The sessions that gained or changed a log since, with all their logs. */
  changed: Record<string, Row[]>;
  total: number;
  problems: string[];
}

export const branchNamed = (branch: string): string => `branch ${branch}`;

const isBesideLogs = ({ space, path }: FileRef): boolean =>
  space !== "user" && path.startsWith(`${vaultFolder(space, "sessions")}/`);
const isLog = (file: FileRef): boolean => isBesideLogs(file) && /\.md$/i.test(file.path) && !isDerived(file);

function groupsIn(table: KeyedFile): Map<string, Row[]> {
  const entries = table.get("format") === FORMAT ? table.entries() : [];
  return new Map(entries.filter(([key]) => isGroup(key)) as [string, Row[]][]);
}

/**
 * What each session log says of itself: a large table that is seldom written, and a small head with what has changed
 * since. Each is replaced whole and the head names its table, so processes share them without a lock.
 */
export class SessionLedger {
  /** A start asks for the head a dozen times. */
  private loaded: { version: string; head: Head | undefined } | undefined;

  constructor(private readonly files: MemoryFiles) {}

  /** Undefined if a log has been added, removed or replaced without `writing`, as the times of the folders show. */
  current(): Head | undefined {
    const head = this.saved();
    return head?.stamp === this.stamp() ? head : undefined;
  }

  /** Undefined if the table is missing, damaged or another head's. */
  table<T>(head: Head, ask: (table: KeyedFile) => T): T | undefined {
    return readKeyed(this.cache("all.keyed"), (table) => (table.get("epoch") === head.epoch ? ask(table) : undefined));
  }

  /** The logs of one session. Undefined as for `table`. */
  group(head: Head, name: string): Row[] | undefined {
    return head.changed[name] ?? this.table(head, (table) => table.get<Row[]>(name) ?? []);
  }

  /** The logs of every session. Undefined as for `table`. */
  groups(head: Head): Map<string, Row[]> | undefined {
    const groups = this.table(head, groupsIn);
    for (const [name, group] of Object.entries(head.changed)) groups?.set(name, group);
    return groups;
  }

  /** Runs `write`, which changes these files, and notes the logs among them without looking at any other. */
  writing(written: FileRef[], write: () => void): void {
    const logs = written.filter(isLog).map((file) => ({ file, existed: existsSync(this.files.absolute(file)) }));
    const before = written.some(isBesideLogs) && this.current();
    write();
    if (!before || Object.keys(before.changed).length + logs.length > MOST_CHANGED) return;
    const head = { ...before, stamp: this.stamp(), changed: { ...before.changed } };
    for (const { file, existed } of logs) {
      const row = this.rowOf(file, fingerprint(this.files.absolute(file)));
      const group = this.group(head, groupOfRow(row));
      const others = group?.filter(([log]) => log !== row[0]) ?? [];
      // A log that went, cannot be read or now names another session is left to the next full look.
      const wasThere = others.length !== group?.length;
      if (!group || row[1] === "absent" || row[6] || existed !== wasThere) return;
      head.changed[groupOfRow(row)] = [...others, row];
      if (group.length === 0) head.total++;
    }
    writeCache(this.cache("recent.json"), head);
  }

  /**
   * Looks at every log, and reads those that changed. New ones join the head while it has `room`. A deletion starts a
   * new epoch, so that no cache keeps text that has left the files, and so does an edit unless the store is large.
   */
  look(room: number = MOST_CHANGED): { head: Head; groups: Map<string, Row[]> } {
    const times = this.folders().map((folder) => statSync(folder, { throwIfNoEntry: false })?.ctimeMs ?? 0);
    const stamp = times.every((time) => Math.abs(Date.now() - time) > TICK_MS) ? this.stamp() : "unsettled";
    const saved = this.saved();
    const earlier = saved && this.groups(saved);
    // Another head's table still spares reading the logs that are as it has them.
    const rowsBefore = [...((earlier ?? readKeyed(this.cache("all.keyed"), groupsIn))?.values() ?? [])].flat();
    const known = new Map(rowsBefore.map((row) => [row[0], row]));
    const fresh: Row[] = [];
    const logs = SPACES.flatMap((space) => this.files.list(space, vaultFolder(space, "sessions"))).filter(isLog);
    const rows = logs.map((file) => {
      const [row, current] = [known.get(keyOf(file)), fingerprint(this.files.absolute(file))];
      if (row?.[1] === current) return row;
      fresh.push(this.rowOf(file, current));
      return fresh.at(-1) as Row;
    });
    const groups = grouped(rows, groupOfRow);
    const summary = {
      format: FORMAT,
      stamp,
      total: [...groups.values()].filter((group) => group.some((row) => !row[6])).length,
      problems: rows.flatMap((row) => row[6] ?? []).slice(0, 20),
    };
    // With no logs there is nothing to save, and perhaps no memory folder to save it in.
    const isSaved = times.some(Boolean);
    const names = [...new Set([...Object.keys(saved?.changed ?? {}), ...fresh.map(groupOfRow)])];
    const edited = fresh.filter(([log, , , sessionId]) => known.get(log)?.[3] === sessionId && sessionId);
    const kept = rows.length - fresh.length + (rows.length > LARGE ? edited.length : 0);
    const head: Head =
      saved && earlier && kept === known.size && names.length <= room
        ? { ...saved, ...summary, changed: Object.fromEntries(names.map((name) => [name, groups.get(name) ?? []])) }
        : { ...summary, ...this.newEpoch(groups, isSaved), changed: {} };
    if (isSaved && JSON.stringify(head) !== JSON.stringify(saved)) writeCache(this.cache("recent.json"), head);
    return { head, groups };
  }

  cache(name: string): string {
    return join(this.files.stateDir("shared"), "cache", `sessions-${name}`);
  }

  private newEpoch(groups: Map<string, Row[]>, isSaved: boolean): Pick<Head, "epoch" | "newest" | "weighty"> {
    const all = [...groups.values()].flatMap(sessionIn).sort(newestFirst);
    const epoch = isSaved ? Math.random().toString(36).slice(2) : "none";
    const table = new Map<string, unknown>(groups).set("epoch", epoch).set("format", FORMAT);
    for (const [branch, sessions] of grouped(all, ({ branch = "" }) => branch))
      table.set(branchNamed(branch), newestOf(sessions, LISTED.ofBranch));
    try {
      if (isSaved) writeKeyed(this.cache("all.keyed"), table);
    } catch {
      // On a read-only or full disk, the next question looks again.
    }
    const weighty = all.filter(({ slight }) => !slight);
    return { epoch, newest: newestOf(all, LISTED.all), weighty: newestOf(weighty, LISTED.weighty) };
  }

  private saved(): Head | undefined {
    const path = this.cache("recent.json");
    const version = fingerprint(path);
    // Two writes within a tick of the clock can leave one fingerprint.
    if (this.loaded?.version !== version || this.loaded.head?.stamp !== this.stamp())
      this.loaded = { version, head: readCache<Head>(path) };
    return this.loaded.head?.format === FORMAT ? this.loaded.head : undefined;
  }

  private folders(): string[] {
    return SPACES.map((space) => this.files.absolute({ space, path: vaultFolder(space, "sessions") }));
  }

  private stamp(): string {
    return this.folders().map(fingerprint).join(" ");
  }

  private rowOf(file: FileRef, stamp: string): Row {
    try {
      const log = parseSessionLog(this.files.read(file) ?? "");
      const time = log.lastActivity ?? log.started ?? splitDated(file.path.replace(/^.*\//, "")).time;
      const weight = { slight: isSlight(log), folders: foldersOf(log) };
      return [keyOf(file), stamp, Date.parse(time ?? "") || 0, log.sessionId ?? "", log.branch ?? "", weight];
    } catch (error) {
      return [keyOf(file), stamp, 0, "", "", {}, messageOf(error)];
    }
  }
}
