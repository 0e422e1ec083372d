import type { IndexChange, Source, Unit } from "@cpr-memory/core/kit";
import { dayTerms, type Stem, termLines } from "../text/terms.ts";
import { Vocabulary } from "../text/vocabulary.ts";
import type { Connection } from "./connection.ts";
import { WEIGHT_STEPS } from "./schema.ts";

interface Analysed {
  unit: Unit;
  terms: string;
  context: string;
  zones: { offset: number; weight: number }[];
}

const ADD_WORDS = `INSERT INTO words SELECT key, value, NULL FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET english = english + excluded.english`;
const ADD_SPELLINGS = "UPDATE words SET spelling = value FROM json_each(?) WHERE word = key AND spelling IS NULL";

function analyse(unit: Unit, stem: Stem, words: Vocabulary): Analysed {
  const lines = termLines(unit.text, stem, words);
  const offsets = [0];
  for (const line of lines) offsets.push((offsets.at(-1) ?? 0) + line.length + 1);
  return {
    unit,
    terms: lines.join("\n"),
    context: [...termLines(unit.context, stem, words), ...(unit.day ? dayTerms(unit.day) : [])].join(" "),
    zones: unit.zones.map(({ line, weight }) => ({ offset: offsets[line - unit.line] ?? 0, weight })),
  };
}

function count(connection: Connection, sign: 1 | -1, length: number): void {
  const sql = "UPDATE meta SET units = units + ?1, length = length + ?1 * ?2, squares = squares + ?1 * ?2 * ?2";
  connection.run(sql, sign, length);
}

function remove(connection: Connection, name: string): void {
  const stored = "SELECT id, context, terms FROM units JOIN texts USING (id) WHERE source = ?";
  for (const [id, context, terms] of connection.rows<[number, string, string]>(stored, name)) {
    const sql = "INSERT INTO postings (postings, rowid, context, terms) VALUES ('delete', CAST(? AS INTEGER), ?, ?)";
    connection.run(sql, id, context, terms);
    connection.run("DELETE FROM texts WHERE id = ?", id);
    connection.run("DELETE FROM units WHERE id = ?", id);
    count(connection, -1, terms.length);
  }
  connection.run("DELETE FROM sources WHERE name = ?", name);
}

function insert(connection: Connection, source: Source, { unit, terms, context, zones }: Analysed): void {
  const last = connection.value<number>("SELECT max(id) FROM units") ?? 0;
  const weight = zones.reduce((sum, zone) => sum + zone.weight, 0) / zones.length;
  const id = last - (last % WEIGHT_STEPS) + WEIGHT_STEPS + Math.min(Math.round(weight * 10), WEIGHT_STEPS - 1);
  const { group, kind, level, author, branch = null, day = null, origin = null } = unit;
  const files = unit.files.map((path) => `/${path}/`).join("\n");
  const row = [id, source.name, group, kind, level, author?.toLowerCase() ?? null, branch, day, files, origin];
  connection.run("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ...row);
  connection.run(
    "INSERT INTO texts VALUES (?, ?, ?, ?, ?)",
    id,
    JSON.stringify(zones),
    context,
    terms,
    JSON.stringify(unit),
  );
  connection.run("INSERT INTO postings (rowid, context, terms) VALUES (CAST(? AS INTEGER), ?, ?)", id, context, terms);
  count(connection, 1, terms.length);
}

/** Does the slow part of a change now, and returns the rest, which needs the write lock. */
export function prepareChange(
  { put = [], remove: gone = [], state }: IndexChange,
  stem: Stem,
): (connection: Connection) => void {
  const words = new Vocabulary();
  const sources = put.map((source) => ({ source, units: source.units.map((unit) => analyse(unit, stem, words)) }));
  const { english, spellings } = words.lists();
  return (connection) => {
    for (const name of [...gone, ...put.map((source) => source.name)]) remove(connection, name);
    for (const { source, units } of sources) {
      const { name, folder, version, problem = null } = source;
      connection.run("INSERT INTO sources VALUES (?, ?, ?, ?)", name, folder, version, problem);
      for (const unit of units) insert(connection, source, unit);
    }
    connection.run(ADD_WORDS, english);
    connection.run(ADD_SPELLINGS, spellings);
    if (state !== undefined) connection.run("UPDATE meta SET state = ?", state);
  };
}
