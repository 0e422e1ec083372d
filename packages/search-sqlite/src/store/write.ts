import type { IndexChange, Unit } from "@cpr-memory/core/kit";
import { dueForMerge } from "../postings/merge-plan.ts";
import { type Analysed, draftsOf, merge, vacate, writeSegment } from "../postings/segments.ts";
import { Analyser } from "../text/analyser.ts";
import { tagsOf } from "../text/tags.ts";
import { dayTerms, type Stem } from "../text/terms.ts";
import type { Connection } from "./connection.ts";

type Incoming = Analysed & { source: string; unit: Unit };

/** Characters that a write merges on its way. A search may be waiting for it, so more is left to `compact`. */
const MAX_MERGED = 100_000;
const MANY_SOURCES = 1000;
const MAX_RUNS = 400_000;

const ADD_WORDS = `INSERT INTO words SELECT key, value, NULL FROM json_each(?) WHERE true
  ON CONFLICT DO UPDATE SET english = english + excluded.english`;
const ADD_SPELLINGS = "UPDATE words SET spelling = value FROM json_each(?) WHERE word = key AND spelling IS NULL";
const NAMED = "IN (SELECT value FROM json_each(?))";

function analyse(source: string, unit: Unit, analyser: Analyser): Incoming {
  const terms = analyser.termsOf(unit.text);
  const offsets = [0];
  for (let end = terms.indexOf("\n"); end >= 0; end = terms.indexOf("\n", end + 1)) offsets.push(end + 1);
  return {
    source,
    unit,
    terms,
    context: [analyser.termsOf(unit.context), ...(unit.day ? dayTerms(unit.day) : [])].join(" "),
    tags: tagsOf(unit),
    zones: unit.zones.map(({ line, weight }) => ({ offset: offsets[line - unit.line] ?? 0, weight })),
    day: unit.day ?? null,
  };
}

function remove(connection: Connection, names: string[]): void {
  const list = JSON.stringify(names);
  vacate(connection, connection.rows(`SELECT id, segment FROM units WHERE source ${NAMED}`, list));
  connection.run(`DELETE FROM texts WHERE id IN (SELECT id FROM units WHERE source ${NAMED})`, list);
  connection.run(`DELETE FROM units WHERE source ${NAMED}`, list);
  connection.run(`DELETE FROM sources WHERE name ${NAMED}`, list);
}

function insert(connection: Connection, id: number, segment: number, incoming: Incoming): number {
  const { source, unit, zones, context, tags, terms, day } = incoming;
  const texts = [JSON.stringify(zones), context, tags, terms, JSON.stringify(unit)];
  const row = [source, segment, unit.group, unit.origin ?? null, day];
  connection.run("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?)", id, ...row);
  connection.run("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?)", id, ...texts);
  return id;
}

export class Writer {
  /** True in a large build, whose next batch will mostly have the same words. */
  isWorthKeeping = false;
  private readonly analyser: Analyser;

  constructor(stem: Stem) {
    this.analyser = new Analyser(stem);
  }

  /** Does the slow part of a change now, and returns the rest, which needs the write lock. */
  prepare({ put = [], remove: gone = [], state }: IndexChange): (connection: Connection) => void {
    const { analyser } = this;
    const drafts = draftsOf(put.flatMap(({ name, units }) => units.map((unit) => analyse(name, unit, analyser))));
    const { english, spellings } = analyser.vocabulary();
    this.isWorthKeeping = put.length > MANY_SOURCES && analyser.size < MAX_RUNS;
    return (connection) => {
      if (state !== undefined) connection.run("UPDATE meta SET state = ?", state);
      if (put.length + gone.length === 0) return;
      remove(connection, [...gone, ...put.map(({ name }) => name)]);
      for (const { name, folder, version, problem = null } of put) {
        connection.run("INSERT INTO sources VALUES (?, ?, ?, ?)", name, folder, version, problem);
      }
      let id = connection.value<number>("SELECT max(id) FROM units") ?? 0;
      for (const draft of drafts) writeSegment(connection, draft, (unit, at) => insert(connection, ++id, at, unit));
      connection.run(ADD_WORDS, english);
      connection.run(ADD_SPELLINGS, spellings);
      merge(connection, dueForMerge(connection, MAX_MERGED));
    };
  }
}
