import type Database from "libsql";
import { driver } from "./driver.ts";

export type Value = string | number | Buffer | null;

/** A writer holds the file for one batch, which takes far less. */
const BUSY_MS = 30_000;

/** A database with its prepared statements. */
export class Connection {
  /** How many transactions have written through it. */
  writes = 0;
  private readonly database: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  private readonly results = new Map<unknown, unknown>();
  /** It changes with each write by another connection. */
  private version: unknown;

  constructor(path: string) {
    this.database = new (driver())(path);
    // A write that spills to the file locks readers out until it ends. This way they wait only for its commit.
    this.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA cache_spill = OFF`);
  }

  exec(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.prepared(sql, false).run(values);
  }

  /** Always read to the end: a statement that is left open keeps its lock on the file. */
  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(values) as Row[];
  }

  value<T>(sql: string, ...values: Value[]): T | undefined {
    return (this.prepared(sql).get(values) as [T] | undefined)?.[0] ?? undefined;
  }

  /** What `read` gives, kept until any process writes. */
  kept<T>(read: (connection: Connection) => T): T {
    const version = this.value("PRAGMA data_version");
    if (version !== this.version) this.results.clear();
    this.version = version;
    if (!this.results.has(read)) this.results.set(read, read(this));
    return this.results.get(read) as T;
  }

  transaction<T>(mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
    this.exec(`BEGIN ${mode}`);
    if (mode === "IMMEDIATE") this.results.clear();
    try {
      const result = work();
      this.exec("COMMIT");
      if (mode === "IMMEDIATE") this.writes++;
      return result;
    } catch (error) {
      this.rollBack();
      throw error;
    }
  }

  rollBack(): void {
    if (this.database.inTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    this.statements.clear();
    this.database.close();
  }

  private prepared(sql: string, reads = true): Database.Statement {
    let statement = this.statements.get(sql);
    if (statement) return statement;
    statement = this.database.prepare(sql);
    if (reads) statement.raw();
    this.statements.set(sql, statement);
    return statement;
  }
}
