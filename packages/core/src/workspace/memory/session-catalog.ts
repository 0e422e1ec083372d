import { checksum } from "../../base/checksum.ts";
import { type Provider, provide } from "../../base/container.ts";
import { TICK_MS } from "../../base/files/read.ts";
import { isElsewhere } from "../../model/session-log/weight.ts";
import type { FileRef } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "./files.ts";
import { branchNamed, type Head, SessionLedger } from "./session-ledger.ts";
import {
  amended,
  groupNamed,
  keyOf,
  type ListedSession,
  type Newest,
  NONE,
  newestFirst,
  refOf,
  sessionIn,
} from "./session-rows.ts";

export type { ListedSession };

/** How many of the newest sessions are weighed: of all, of those that are not slight, and of the branch. */
const WEIGHED = { all: 80, weighty: 10, ofBranch: 10 };
/** A session in another part of the project counts as this much older than it is, and a slight one as twice that. */
const HANDICAP_MS = 30 * 86_400_000;

/** What lets a cache of all sessions follow them at the cost of what changed. */
export interface SessionChanges {
  /** What was built in another epoch has to look at every session again. */
  epoch: string;
  /** The sessions that are new or changed in this epoch, newest first. There are a few hundred at most. */
  sessions: ListedSession[];
  /** All their logs, also one that another has taken the place of. */
  logs: FileRef[];
}

const changedIn = ({ changed }: Head): ListedSession[] => Object.values(changed).flatMap(sessionIn);

/**
 * Finds session logs without reading them all. A log that is added, removed or replaced shows at once. One that is
 * edited in place keeps its position until the worker's `SessionPatrol` or a full look comes to it.
 */
export class SessionCatalog {
  private readonly ledger: SessionLedger;
  private readonly newestIn = new WeakMap<Head, Newest>();

  constructor(files: MemoryFiles) {
    this.ledger = new SessionLedger(files);
  }

  /** By last activity, newest first, with the sessions of `branch` before the others. */
  recent({ branch, limit = Number.POSITIVE_INFINITY }: { branch?: string; limit?: number } = {}): ListedSession[] {
    const head = this.head();
    const onBranch = (session: ListedSession): boolean => branch !== undefined && session.branch === branch;
    const [newest, own] = [this.newest(head), this.ofBranch(head, branch)];
    const isEnough = (list: Newest | undefined): boolean =>
      Boolean(list?.whole) || limit <= (list?.sessions.length ?? 0);
    const all = isEnough(newest) && isEnough(own) ? undefined : this.all(head);
    const others = (all ?? newest.sessions).filter((session) => !onBranch(session));
    return [...(all?.filter(onBranch) ?? own?.sessions ?? []), ...others].slice(0, limit);
  }

  /** As `recent`, but slight sessions, and those outside `folder`, give way to the work before them. */
  weighed({ branch, folder = "", limit }: { branch?: string; folder?: string; limit: number }): ListedSession[] {
    const head = this.head();
    // However many scripted runs follow, the latest real sessions stay at hand.
    const weighty = amended(head.weighty, changedIn(head), ({ slight }) => !slight);
    const listed = [
      ...this.recent({ branch, limit: Math.max(limit, WEIGHED.ofBranch) }),
      ...this.newest(head).sessions.slice(0, WEIGHED.all),
      ...weighty.sessions.slice(0, WEIGHED.weighty),
    ];
    const age = ({ slight, folders = [], lastActivity }: ListedSession): number =>
      (slight ? 2 * HANDICAP_MS : isElsewhere(folders, folder) ? HANDICAP_MS : 0) - lastActivity;
    const away = (session: ListedSession): number => Number(branch !== undefined && session.branch !== branch);
    const each = new Map(listed.map((session) => [keyOf(session.file), session]));
    return [...each.values()].sort((a, b) => away(a) - away(b) || age(a) - age(b) || newestFirst(a, b)).slice(0, limit);
  }

  find(sessionId: string): ListedSession | undefined {
    const name = groupNamed(sessionId);
    const group = this.ledger.group(this.head(), name) ?? this.ledger.look().groups.get(name) ?? [];
    return sessionIn(group).find((session) => session.sessionId === sessionId);
  }

  /** Every log of a session. Undefined if that is not known without a look at all logs. */
  logsOf(sessionId: string): FileRef[] | undefined {
    const head = this.ledger.current();
    return head && this.ledger.group(head, groupNamed(sessionId))?.map(([log]) => refOf(log));
  }

  count(): number {
    return this.head().total;
  }

  /** A message for each log that could not be read, and is therefore not listed. */
  problems(): string[] {
    return this.head().problems;
  }

  changes(): SessionChanges {
    const head = this.head();
    const logs = Object.values(head.changed).flatMap((group) => group.map(([log]) => refOf(log)));
    return { epoch: head.epoch, sessions: changedIn(head).sort(newestFirst), logs };
  }

  /** Changes whenever `changes` does. */
  revision(): string {
    const { epoch, changed } = this.head();
    return `${epoch} ${checksum(JSON.stringify(changed))}`;
  }

  /** Runs `write`, which changes these files, so that no other log has to be looked at. Call it while the memory is locked. */
  writing(written: FileRef[], write: () => void): void {
    this.ledger.writing(written, write);
  }

  /** Catches up with changed logs now, so that the next start of a session does not have to. */
  async warm(): Promise<void> {
    if (!this.ledger.current()) await this.verify();
  }

  /** Looks at every log, and so also finds an edit in place. */
  async verify(room?: number): Promise<void> {
    await new Promise((resume) => setTimeout(resume, TICK_MS + 5));
    this.ledger.look(room);
  }

  private head(): Head {
    return this.ledger.current() ?? this.ledger.look().head;
  }

  private newest(head: Head): Newest {
    const list = this.newestIn.get(head) ?? amended(head.newest, changedIn(head), () => true);
    this.newestIn.set(head, list);
    return list;
  }

  /** Undefined if the table cannot be read. */
  private ofBranch(head: Head, branch: string | undefined): Newest | undefined {
    if (!branch) return NONE;
    const belongs = (session: ListedSession): boolean => session.branch === branch;
    if (head.newest.whole) return { sessions: this.newest(head).sessions.filter(belongs), whole: true };
    const list = this.ledger.table(head, (table) => table.get<Newest>(branchNamed(branch)) ?? NONE);
    return list && amended(list, changedIn(head), belongs);
  }

  private all(head: Head): ListedSession[] {
    const groups = this.ledger.groups(head) ?? this.ledger.look().groups;
    return [...groups.values()].flatMap(sessionIn).sort(newestFirst);
  }
}

export const sessionCatalog: Provider<SessionCatalog> = provide(SessionCatalog, [files]);
