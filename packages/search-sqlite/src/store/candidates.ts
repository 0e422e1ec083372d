import type { Filters } from "@cpr-memory/core/kit";
import type { Concept } from "../query/concepts.ts";
import type { Connection, Value } from "./connection.ts";
import { anyOf } from "./lexicon.ts";
import { WEIGHT_STEPS } from "./schema.ts";

/** The SQL conditions on `units` that the filters come to, with their values. */
function conditions({ kinds, levels, author, branch, since, until, file }: Filters): {
  sql: string[];
  values: Value[];
} {
  const all: [string, string | undefined][] = [
    ["kind IN (SELECT value FROM json_each(?))", kinds?.length ? JSON.stringify(kinds) : undefined],
    ["level IN (SELECT value FROM json_each(?))", levels?.length ? JSON.stringify(levels) : undefined],
    ["instr(', ' || author || ', ', ?)", author && `, ${author.toLowerCase()}, `],
    ["branch = ?", branch],
    ["day >= ?", since],
    ["day <= ?", until],
    ["instr(files, ?)", file && `/${file}/`],
  ];
  const given = all.filter(([, value]) => value !== undefined);
  return { sql: given.map(([sql]) => sql), values: given.map(([, value]) => value ?? null) };
}

/** The ids of the newest unit of each group that passes the filters. */
export function newest(connection: Connection, filters: Filters, limit: number): number[] {
  const { sql, values } = conditions(filters);
  const select = `SELECT min(id) FROM units WHERE ${["1", ...sql].join(" AND ")} GROUP BY grp ORDER BY max(day) DESC, 1 DESC LIMIT ${limit}`;
  return connection.rows<[number]>(select, ...values).flat();
}

/** The ids of the units that FTS5 ranks highest, for a closer look. */
export function candidates(connection: Connection, concepts: Concept[], filters: Filters, limit: number): number[] {
  const expressions = (among: Concept[]): string[] => among.map(({ phrases }) => anyOf(phrases));
  const required = expressions(concepts.filter((concept) => concept.required));
  const match = [...required, `(${expressions(concepts).join(" OR ")})`].join(" AND ");
  const { sql, values } = conditions(filters);
  const from = sql.length > 0 ? "postings CROSS JOIN units ON id = postings.rowid" : "postings";
  const select = `SELECT postings.rowid FROM ${from} WHERE ${["postings MATCH ?", ...sql].join(" AND ")}
    ORDER BY bm25(postings) * (postings.rowid % ${WEIGHT_STEPS}), 1 DESC LIMIT ${limit}`;
  return connection.rows<[number]>(select, match, ...values).flat();
}
