import { createRequire } from "node:module";
import { IndexUnavailable } from "@cpr-memory/core/kit";
import type Database from "libsql";

export type Value = string | number | null;

/** A writer holds the file for one batch, which takes far less. */
const BUSY_MS = 30_000;

/** Loaded late, since its binary is an optional package that some systems lack, and an index is erased without it. */
function driver(): typeof Database {
  try {
    return createRequire(import.meta.filename)("libsql");
  } catch (cause) {
    const [reason] = String(cause instanceof Error ? cause.message : cause).split("\n");
    const system = `${process.platform}-${process.arch}`;
    const mend =
      system === "win32-arm64"
        ? "There is none for Windows on Arm: install cpr with the x64 build of Node, which Windows 11 runs."
        : "Install cpr again, with this Node and without --omit=optional.";
    throw new IndexUnavailable(`Search needs libsql's binary for ${system}, which does not load (${reason}). ${mend}`, {
      cause,
    });
  }
}

/** A database with its prepared statements. */
export class Connection {
  /** How many transactions have written through it. */
  writes = 0;
  private readonly database: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(path: string) {
    this.database = new (driver())(path);
    this.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
  }

  exec(sql: string): void {
    this.database.exec(sql);
  }

  run(sql: string, ...values: Value[]): void {
    this.prepared(sql).run(values);
  }

  /** Always read to the end: a statement that is left open keeps its lock on the file. */
  rows<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).raw().all(values) as Row[];
  }

  value<T>(sql: string, ...values: Value[]): T | undefined {
    return (this.prepared(sql).raw().get(values) as [T] | undefined)?.[0] ?? undefined;
  }

  transaction<T>(mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
    this.exec(`BEGIN ${mode}`);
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

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
