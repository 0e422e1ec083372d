import type { Connection } from "../store/connection.ts";
import { type Blob, bufferOf, bytesOf, dayNumber, HEAD, MAX_16 } from "./format.ts";
import { Inverter, type Lists } from "./invert.ts";

/** A unit as a segment is made of it. */
export interface Analysed {
  terms: string;
  context: string;
  tags: string;
  zones: { offset: number; weight: number }[];
  day: string | null;
}

/** A segment that is ready to be written. */
export interface Draft<T extends Analysed> {
  units: T[];
  lists: Lists;
}

/** As few segments as hold the units. */
export function draftsOf<T extends Analysed>(all: T[]): Draft<T>[] {
  return Array.from({ length: Math.ceil(all.length / MAX_16) }, (_, index) => {
    const units = all.slice(index * MAX_16, (index + 1) * MAX_16);
    const inverter = new Inverter();
    for (const { context, terms, tags } of units) inverter.add([context, terms, tags]);
    return { units, lists: inverter.lists() };
  });
}

/** `place` stores that a unit is in the segment, and gives the unit's id. */
export function writeSegment<T extends Analysed>(
  connection: Connection,
  { units, lists }: Draft<T>,
  place: (unit: T, segment: number) => number,
): void {
  const segment = (connection.value<number>("SELECT max(id) FROM segments") ?? 0) + 1;
  const ids = Uint32Array.from(units, (unit) => place(unit, segment));
  const lengths = Uint32Array.from(units, ({ terms }) => terms.length);
  const days = Uint32Array.from(units, ({ day }) => dayNumber(day));
  const weights = Uint8Array.from(
    units,
    ({ zones }) => (50 * zones.reduce((sum, zone) => sum + zone.weight, 0)) / zones.length,
  );
  const insert = "INSERT INTO segments VALUES (?1, ?2, ?3, ?4, ?3, ?5, ?6, ?7, ?8)";
  connection.run(insert, segment, ...totalsOf(ids, lengths), ...[weights, ids, lengths, days].map(bytesOf));
  writeLists(connection, segment, lists);
}

/** In one statement, which cuts the rows out of the two arrays: a call for each row would take three times as long. */
function writeLists(connection: Connection, segment: number, lists: Lists): void {
  const { terms, entries, positions, entryStarts, positionStarts } = lists;
  const first = (connection.value<number>("SELECT max(id) FROM postings") ?? 0) + 1;
  const rows = terms.map((term, number) => {
    const [entry, position] = [entryStarts[number] as number, positionStarts[number] as number];
    const size = (entryStarts[number + 1] as number) - entry;
    entries[entry + HEAD.segment] = segment;
    entries[entry + HEAD.row] = first + number;
    entries[entry + HEAD.entries] = size - HEAD.size;
    return [term, entry * 4 + 1, size * 4, position * 2 + 1, ((positionStarts[number + 1] as number) - position) * 2];
  });
  const insert = `INSERT INTO postings SELECT ?1 + key, ?2, value ->> 0,
    substr(?3, value ->> 1, value ->> 2), substr(?4, value ->> 3, value ->> 4) FROM json_each(?5)`;
  connection.run(insert, first, segment, bytesOf(entries), bytesOf(positions), JSON.stringify(rows));
}

function totalsOf(ids: Uint32Array, lengths: Uint32Array): [units: number, length: number, squares: number] {
  const live = lengths.filter((_, slot) => ids[slot] !== 0);
  return [live.length, live.reduce((sum, each) => sum + each, 0), live.reduce((sum, each) => sum + each ** 2, 0)];
}

function columnOf(connection: Connection, segment: number, name: "ids" | "lengths"): Uint32Array {
  return new Uint32Array(bufferOf(connection.value<Blob>(`SELECT ${name} FROM segments WHERE id = ?`, segment)));
}

function drop(connection: Connection, segment: number): void {
  connection.run("DELETE FROM postings WHERE segment = ?", segment);
  connection.run("DELETE FROM segments WHERE id = ?", segment);
}

/** Empties the slots of these units. Their entries stay in the lists until the segment is merged. */
export function vacate(connection: Connection, units: [id: number, segment: number][]): void {
  const gone = new Set(units.map(([id]) => id));
  for (const segment of new Set(units.map(([, each]) => each))) {
    const ids = columnOf(connection, segment, "ids").map((id) => (gone.has(id) ? 0 : id));
    const totals = totalsOf(ids, columnOf(connection, segment, "lengths"));
    const update = "UPDATE segments SET units = ?, length = ?, squares = ?, ids = ? WHERE id = ?";
    if (totals[0] === 0) drop(connection, segment);
    else connection.run(update, ...totals, bytesOf(ids), segment);
  }
}

/** Indexes the units of these segments again, as one. */
export function merge(connection: Connection, segments: number[]): void {
  const ids = segments.flatMap((segment) => [...columnOf(connection, segment, "ids")]);
  const select = `SELECT id, zones, context, tags, terms, day FROM units JOIN texts USING (id)
    WHERE id IN (SELECT value FROM json_each(?))`;
  const units = connection
    .rows<[number, string, string, string, string, string | null]>(select, JSON.stringify(ids))
    .map(([id, zones, context, tags, terms, day]) => ({ id, zones: JSON.parse(zones), context, tags, terms, day }));
  const drafts = draftsOf(units);
  for (const segment of segments) drop(connection, segment);
  for (const draft of drafts) {
    writeSegment(connection, draft, ({ id }, segment) => {
      connection.run("UPDATE units SET segment = ? WHERE id = ?", segment, id);
      return id;
    });
  }
}
