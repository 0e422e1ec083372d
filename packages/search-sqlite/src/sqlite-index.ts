import { existsSync, rmSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  fingerprint,
  type Hit,
  type IndexChange,
  IndexDamaged,
  IndexErased,
  IndexUnavailable,
  ifPresent,
  makeFolder,
  type Query,
  type SearchIndex,
  stemmersFor,
  writeInPlace,
} from "@cpr-memory/core/kit";
import { dueForMerge } from "./postings/merge-plan.ts";
import { Connection } from "./store/connection.ts";
import { explained } from "./store/failures.ts";
import { wordsToStem } from "./store/lexicon.ts";
import { LAYOUT, TABLES } from "./store/schema.ts";
import { search } from "./store/search.ts";
import { porterStemmer } from "./store/stemmer.ts";
import type { Writer } from "./store/write.ts";
import type { Stem } from "./text/terms.ts";

const IN_MEMORY = ":memory:";
/** Characters in the largest segment that a merge makes. It holds the write lock for a second or two. */
const MAX_SEGMENT = 32_000_000;

/**
 * One SQLite file with a rollback journal. Its locks go when their process does, and unlike a write-ahead log it can
 * be read in a read-only folder and keeps no text in a second file.
 */
export class SqliteIndex implements SearchIndex {
  private readonly path: string;
  private readonly stem: Stem = porterStemmer();
  private open: { connection: Connection; seen: string } | undefined;
  private writer: Writer | undefined;
  /** Differs after each erasure. */
  private generation: string | undefined;

  constructor(folder: string | undefined) {
    this.path = folder === undefined ? IN_MEMORY : join(folder, "search.db");
  }

  async state(): Promise<string | undefined> {
    return this.using((connection) => {
      const isBlank = (): boolean => connection.value("PRAGMA user_version") === 0;
      if (isBlank()) connection.transaction("IMMEDIATE", () => isBlank() && connection.exec(TABLES));
      const layout = connection.value("PRAGMA user_version");
      if (layout !== LAYOUT && layout !== 0) throw new IndexDamaged(`${this.path} is from another version of cpr`);
      const [row] = connection.rows<[string, string | null]>("SELECT generation, state FROM meta");
      if (!row) throw new IndexDamaged(`${this.path} is damaged`);
      if (this.generation !== row[0]) this.writer = undefined;
      this.generation = row[0];
      return row[1] ?? undefined;
    });
  }

  async versions(folder: string, names?: string[]): Promise<Map<string, string>> {
    const [where, value] = names
      ? ["name IN (SELECT value FROM json_each(?))", JSON.stringify(names)]
      : ["folder = ?", folder];
    const sql = `SELECT json_group_array(json_array(name, version)) FROM sources WHERE ${where}`;
    return this.within("DEFERRED", (connection) => new Map(JSON.parse(connection.value<string>(sql, value) ?? "[]")));
  }

  async problems(): Promise<string[]> {
    const sql = "SELECT problem FROM sources WHERE problem IS NOT NULL";
    return this.within("DEFERRED", (connection) => connection.rows<[string]>(sql).flat());
  }

  async apply(change: IndexChange): Promise<void> {
    // A search that finds nothing changed does not load the code that writes.
    const { Writer } = await import("./store/write.ts");
    const writer = this.writer ?? new Writer(this.stem);
    // After a failure it would not tell again of the spellings that were lost.
    this.writer = undefined;
    this.within("IMMEDIATE", writer.prepare(change));
    if (writer.isWorthKeeping) this.writer = writer;
  }

  async compact(): Promise<void> {
    const due = (connection: Connection): number[] => dueForMerge(connection, MAX_SEGMENT);
    if (this.within("DEFERRED", due).length === 0) return;
    const { merge } = await import("./postings/segments.ts");
    this.within("IMMEDIATE", (connection) => merge(connection, due(connection)));
  }

  async search(query: Query): Promise<Hit[]> {
    const stemmers = await stemmersFor(this.within("DEFERRED", (connection) => wordsToStem(connection, query.text)));
    return this.within("DEFERRED", (connection) => search(connection, query, this.stem, stemmers));
  }

  /** The file is emptied, not deleted: a deleted one stays on disk for as long as an MCP server has it open. */
  async erase(): Promise<void> {
    this.writer = undefined;
    if (this.path !== IN_MEMORY && fingerprint(this.path) !== "absent") {
      const empty = (): void => {
        ifPresent(() => truncateSync(this.path));
        rmSync(`${this.path}-journal`, { force: true });
      };
      try {
        this.using((connection) => connection.exec("BEGIN EXCLUSIVE"));
      } catch (error) {
        // A damaged file cannot be locked, and nobody can be writing to it. Without SQLite the text must go all the same.
        if (!(error instanceof IndexDamaged || error instanceof IndexUnavailable)) throw error;
      }
      try {
        empty();
      } catch (error) {
        throw explained(error, this.path);
      } finally {
        this.open?.connection.rollBack();
      }
    }
    this.close();
  }

  private close(): void {
    this.open?.connection.close();
    this.open = undefined;
  }

  /** A transaction on the index that `state` last saw. */
  private within<T>(mode: "DEFERRED" | "IMMEDIATE", work: (connection: Connection) => T): T {
    return this.using((connection) =>
      connection.transaction(mode, () => {
        const isSame =
          connection.value("PRAGMA user_version") === LAYOUT &&
          connection.value("SELECT generation FROM meta") === this.generation;
        if (!isSame) throw new IndexErased(`${this.path} was erased by another process`);
        return work(connection);
      }),
    );
  }

  private using<T>(work: (connection: Connection) => T): T {
    const current = (): string => (this.path === IN_MEMORY ? "" : fingerprint(this.path));
    try {
      // SQLite would not notice that the file was deleted, or replaced by one with the same count of changes.
      if (this.open?.seen !== current()) this.close();
      if (!this.open) {
        if (this.path !== IN_MEMORY && !existsSync(this.path)) {
          // SQLite would create it open to other users, and gives its journal the same mode.
          makeFolder(dirname(this.path));
          writeInPlace(this.path, "", "a");
        }
        this.open = { connection: new Connection(this.path), seen: current() };
      }
      const changes = this.open.connection.writes;
      const result = work(this.open.connection);
      if (this.open.connection.writes !== changes) this.open.seen = current();
      return result;
    } catch (error) {
      throw explained(error, this.path);
    }
  }
}
