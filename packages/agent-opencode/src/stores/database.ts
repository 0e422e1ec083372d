import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { CprError, messageOf, parseObject, text } from "@cpr-memory/core/kit";
import type Sqlite from "libsql";
import {
  type ClientStore,
  isUnattended,
  type Message,
  millis,
  type Position,
  type Session,
  SILENT_PART,
} from "./store.ts";

/** How many messages are asked for at once. */
const PAGE = 64;

/** Most parts only mark a step of the model's, and most bytes are files that it read. Neither is fetched or parsed. */
const IS_SILENT = `data GLOB '{"type":"step-*' OR data GLOB '{"type":"tool","tool":"read",*"state":{"status":"completed",*'`;
const SKIPPED = "-";

/** A query is slow and holds native memory for a while, so the parts come with their message. JSON has no raw U+001E. */
const MESSAGES = `
  SELECT id, time_created, data,
    (SELECT group_concat(data, char(30)) FROM
      (SELECT iif(${IS_SILENT}, '${SKIPPED}', data) AS data FROM part WHERE message_id = message.id ORDER BY id))
  FROM message
  WHERE session_id = ? AND (time_created, id) >= (?, ?) ORDER BY time_created, id LIMIT ${PAGE + 1}`;

/** Prompts that wait their turn come after the message that is being written, so the last few are all looked at. */
const SIGNATURE = `
  WITH RECURSIVE family(id, updated) AS (
    SELECT id, time_updated FROM session WHERE id = ?
    UNION SELECT session.id, time_updated FROM session JOIN family ON parent_id = family.id
  )
  SELECT count(*), total(updated), total(message.time_updated), total(part.time_updated)
  FROM family
  LEFT JOIN message ON message.id IN
    (SELECT id FROM message WHERE session_id = family.id ORDER BY time_created DESC, id DESC LIMIT 4)
  LEFT JOIN part ON message_id = message.id`;

/** An older client's table has no `permission`, and the name then means the outer one. */
const SESSION = `
  SELECT directory, title, time_created, time_updated, revert,
    (SELECT (SELECT permission FROM session WHERE id = own.id) FROM (SELECT NULL AS permission))
  FROM session AS own WHERE id = ?`;

const SESSIONS = "SELECT id, directory FROM session WHERE parent_id IS NULL";

/**
 * Rows are numbered as they are added, so this reads back only to the last that was made before the time, and a few
 * further for an imported session, which keeps its old date.
 */
const ADDED = `
  SELECT id, directory FROM session NOT INDEXED WHERE parent_id IS NULL AND rowid >
    coalesce((SELECT rowid FROM session WHERE time_created < ? ORDER BY rowid DESC LIMIT 1 OFFSET 15), 0)`;

const ORIGIN = `
  SELECT id FROM session WHERE time_created <= ?
  AND EXISTS (SELECT 1 FROM message WHERE session_id = session.id AND time_created = ?)`;

/** The client's SQLite database. It is opened read-only, and the client may be writing to it meanwhile. */
export class DatabaseStore implements ClientStore {
  private database: Sqlite.Database | undefined;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(private readonly path: string) {}

  list(since?: number): Pick<Session, "id" | "directory">[] {
    const rows =
      since === undefined ? this.rows<[string, string]>(SESSIONS) : this.rows<[string, string]>(ADDED, since);
    return rows.map(([id, directory]) => ({ id, directory }));
  }

  session(id: string): Session | undefined {
    const [row] = this.rows<[string, string, number, number, string | null, string | null]>(SESSION, id);
    if (!row) return undefined;
    const [directory, title, created, updated, revert, permission] = row;
    return {
      id,
      directory,
      title,
      created,
      updated,
      undoneFrom: text(parseObject(revert ?? "")?.messageID) || undefined,
      unattended: isUnattended(parseObject(`{"rules":${permission}}`)?.rules),
    };
  }

  signature(id: string): string {
    return this.rows(SIGNATURE, id).join();
  }

  *messages(sessionId: string, from: Position): Generator<Message> {
    for (let next: Position | undefined = from; next; ) {
      const rows: [string, number, string, string | null][] = this.rows(MESSAGES, sessionId, ...next);
      for (const [id, time, data, joined] of rows.slice(0, PAGE)) {
        const parts = (joined?.split("\u001e") ?? []).map((part) =>
          part === SKIPPED ? SILENT_PART : parseObject(part),
        );
        yield { id, time: millis(time), data: parseObject(data), parts };
      }
      const first = rows[PAGE];
      next = first && [first[1], first[0]];
    }
  }

  timeOf(sessionId: string, messageId: string): number | undefined {
    const sql = "SELECT time_created FROM message WHERE id = ? AND session_id = ?";
    return this.rows<[number]>(sql, messageId, sessionId)[0]?.[0];
  }

  origin(time: number): string | undefined {
    return this.rows<[string]>(ORIGIN, time, time)[0]?.[0];
  }

  /** Always read to the end: a statement that is left open keeps the client from tidying its log. */
  private rows<Row>(sql: string, ...values: (string | number)[]): Row[] {
    try {
      const statement = this.statements.get(sql) ?? this.open().prepare(sql).raw();
      this.statements.set(sql, statement);
      return statement.all(values) as Row[];
    } catch (error) {
      throw new CprError(`OpenCode's sessions in ${this.path} cannot be read: ${messageOf(error)}.`, { cause: error });
    }
  }

  private open(): Sqlite.Database {
    if (this.database) return this.database;
    // A native module, which only someone who has this database should wait for.
    const Database: typeof Sqlite = createRequire(import.meta.filename)("libsql");
    this.database = new Database(`${pathToFileURL(this.path)}?mode=ro`);
    this.database.exec("PRAGMA busy_timeout = 1000");
    return this.database;
  }
}
