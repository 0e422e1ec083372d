import type { Collection } from "../query/rank.ts";
import type { Connection } from "../store/connection.ts";
import { type Blob, bufferOf } from "./format.ts";

/** What scoring needs of each unit, by its place: its index among the slots of all segments. */
export interface Slots extends Collection {
  /** 0 once the unit is removed. */
  ids: Uint32Array;
  lengths: Uint32Array;
  days: Uint32Array;
  /** In fiftieths. */
  weights: Uint8Array;
  /** The place of each segment's first slot. */
  starts: Map<number, number>;
}

export function slotsIn(connection: Connection): Slots {
  const select = "SELECT id, length(weights), units, length, squares FROM segments";
  const starts = new Map<number, number>();
  const sum = { places: 0, units: 0, length: 0, squares: 0 };
  for (const [id, size, units, length, squares] of connection.rows<[number, number, number, number, number]>(select)) {
    starts.set(id, sum.places);
    sum.places += size;
    sum.units += units;
    sum.length += length;
    sum.squares += squares;
  }
  const column = (name: string): ArrayBuffer =>
    bufferOf(connection.value<Blob>(`SELECT CAST(group_concat(${name}, '') AS BLOB) FROM segments`));
  return {
    ids: new Uint32Array(column("ids")),
    lengths: new Uint32Array(column("lengths")),
    days: new Uint32Array(column("days")),
    weights: new Uint8Array(column("weights")),
    starts,
    units: sum.units,
    typicalLength: Math.max(sum.squares / Math.max(sum.length, 1), 1),
  };
}
