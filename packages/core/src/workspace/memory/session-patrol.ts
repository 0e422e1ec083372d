import { sep } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import type { KeyedFile } from "../../base/files/keyed-file.ts";
import { fingerprint, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type SessionCatalog, sessionCatalog } from "./session-catalog.ts";
import { type Head, MOST_CHANGED, SessionLedger } from "./session-ledger.ts";
import { groupOf, isGroup, type Row, refOf } from "./session-rows.ts";

/** How many sessions a round checks in their turn, and how many of the newest besides. */
const IN_TURN = 200;
const NEWEST = 20;
/** The worker makes room in the head well before a hook would have to. */
const ROOM: number = MOST_CHANGED - 100;

/**
 * Finds logs that were edited in place, which no folder's time shows. A round costs the same at any size, and of N
 * sessions each is checked once in N / 200 rounds.
 */
export class SessionPatrol {
  private readonly ledger: SessionLedger;

  constructor(
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
  ) {
    this.ledger = new SessionLedger(files);
  }

  async round(): Promise<void> {
    const head = this.ledger.current();
    const hasRoom = head && Object.keys(head.changed).length <= ROOM;
    const rows = hasRoom && this.ledger.table(head, (table) => this.due(head, table));
    if (!rows || !this.areUnchanged(rows)) await this.catalog.verify(ROOM);
  }

  /** Looks at every log. If one has been rewritten, a new epoch takes its earlier text out of every cache. */
  async whole(): Promise<void> {
    await this.catalog.verify(ROOM);
    const head = this.ledger.current();
    const names = Object.keys(head?.changed ?? {});
    const isRewritten = head && this.ledger.table(head, (table) => names.some((name) => table.get(name)));
    if (isRewritten) await this.catalog.verify(0);
  }

  private due(head: Head, table: KeyedFile): Row[] {
    const groups = new Map(this.inTurn(head, table).filter(([key]) => isGroup(key)) as [string, Row[]][]);
    for (const name of head.newest.sessions.slice(0, NEWEST).map(groupOf))
      if (!groups.has(name)) groups.set(name, table.get<Row[]>(name) ?? []);
    for (const [name, group] of Object.entries(head.changed)) groups.set(name, group);
    return [...groups.values()].flat();
  }

  private inTurn({ total }: Head, table: KeyedFile): [string, unknown][] {
    const share = Math.ceil((table.buckets * IN_TURN) / total);
    if (share >= table.buckets) return table.entries();
    const mark = this.ledger.cache("patrol.json");
    const from = Math.abs(Math.trunc(Number(readCache(mark))) || 0) % table.buckets;
    const to = from + share;
    writeCache(mark, to);
    if (to <= table.buckets) return table.entries(from, to);
    return [...table.entries(from), ...table.entries(0, to - table.buckets)];
  }

  private areUnchanged(rows: Row[]): boolean {
    // Joining and normalising the paths would cost as much as looking at them.
    const folders = {
      shared: this.files.folder("shared") + sep,
      private: this.files.folder("private") + sep,
      user: "",
    };
    return rows.every(([log, stamp]) => {
      const { space, path } = refOf(log);
      return fingerprint(folders[space] + path) === stamp;
    });
  }
}

export const sessionPatrol: Provider<SessionPatrol> = provide(SessionPatrol, [files, sessionCatalog]);
