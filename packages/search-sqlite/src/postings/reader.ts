import type { Phrase } from "../query/concepts.ts";
import type { Connection } from "../store/connection.ts";
import { isUnspaced } from "../text/words.ts";
import { type Blob, bufferOf, HEAD, initialTerm } from "./format.ts";
import { type List, phraseEntries } from "./phrase.ts";
import type { Slots } from "./slots.ts";

/** The units that have something, in no order, and how often each has it. */
export interface Matches {
  places: Uint32Array;
  counts: Uint32Array;
}

type Placed = List & { start: number };
type Found = { start: number; entries: Uint32Array };

// Lists say where they end, so many can come as one value, which is far quicker than a row for each.
const LISTS =
  "SELECT CAST(group_concat(entries, '') AS BLOB) FROM segments CROSS JOIN postings ON segment = segments.id";

/** Finds phrases for one query. It reads nothing twice. */
export class PostingsReader {
  private readonly lists = new Map<string, Placed[]>();
  private readonly found = new Map<string, Matches>();
  /** By place, its index among the matches that are being gathered, if that index leads back to it. */
  private readonly indexes: Uint32Array;

  constructor(
    private readonly connection: Connection,
    readonly slots: Slots,
  ) {
    this.indexes = new Uint32Array(slots.ids.length);
  }

  /** The units that have any of the phrases. */
  matches(phrases: Phrase[]): Matches {
    const key = JSON.stringify(phrases);
    const matches = this.found.get(key) ?? this.gather(phrases.flatMap((phrase) => this.entriesOf(phrase)));
    this.found.set(key, matches);
    return matches;
  }

  private gather(found: Found[]): Matches {
    const { indexes } = this;
    const { ids } = this.slots;
    const most = Math.min(
      found.reduce((sum, { entries }) => sum + entries.length, 0),
      indexes.length,
    );
    const [places, counts] = [new Uint32Array(most), new Uint32Array(most)];
    let size = 0;
    for (const { start, entries } of found) size = gatherInto(places, counts, size, indexes, ids, start, entries);
    return { places: places.subarray(0, size), counts: counts.subarray(0, size) };
  }

  private entriesOf({ terms, open = false }: Phrase): Found[] {
    const last = (): Placed[] => this.listsOf(terms.at(-1) ?? "", open);
    if (terms.length === 1) return last();
    const leading: Placed[][] = [];
    for (const term of terms.slice(0, -1)) {
      leading.push(this.listsOf(term, false));
      if (leading.at(-1)?.length === 0) return [];
    }
    return last().flatMap((end) => {
      const lists = [...leading.flatMap((each) => each.find(({ start }) => start === end.start) ?? []), end];
      return lists.length < terms.length ? [] : { start: end.start, entries: phraseEntries(lists) };
    });
  }

  /** A term's list in each segment. With `open`, those of all the terms that begin so. */
  private listsOf(term: string, open: boolean): Placed[] {
    if (open && isUnspaced(term) && [...term].length === 1) return this.listsOf(initialTerm(term), false);
    const key = `${term} ${open}`;
    let lists = this.lists.get(key);
    if (lists) return lists;
    const where = open ? "term >= ?1 AND term < ?1 || char(0x10ffff)" : "term = ?";
    const all = new Uint32Array(bufferOf(this.connection.value<Blob>(`${LISTS} WHERE ${where}`, term)));
    lists = [];
    for (let at = 0; at < all.length; ) {
      const start = this.slots.starts.get(all[at + HEAD.segment] as number);
      const row = all[at + HEAD.row] as number;
      const end = at + HEAD.size + (all[at + HEAD.entries] as number);
      if (start === undefined || !(end <= all.length)) throw new Error("a term's list is malformed");
      let positions: Uint16Array | undefined;
      const read = (): Uint16Array => {
        const select = "SELECT positions FROM postings WHERE id = ?";
        positions ??= new Uint16Array(bufferOf(this.connection.value<Blob>(select, row)));
        return positions;
      };
      lists.push({ start, entries: all.subarray(at + HEAD.size, end), positions: read });
      at = end;
    }
    this.lists.set(key, lists);
    return lists;
  }
}

/** Adds a list's units that are not removed to the first `size` matches, and returns how many there are then. */
function gatherInto(
  places: Uint32Array,
  counts: Uint32Array,
  size: number,
  indexes: Uint32Array,
  ids: Uint32Array,
  start: number,
  entries: Uint32Array,
): number {
  let end = size;
  for (let each = 0; each < entries.length; each++) {
    const entry = entries[each] as number;
    const place = start + (entry >>> 16);
    const index = indexes[place] as number;
    if (index < end && places[index] === place) (counts[index] as number) += entry & 0xffff;
    else if (ids[place] !== 0) {
      indexes[place] = end;
      places[end] = place;
      counts[end++] = entry & 0xffff;
    }
  }
  return end;
}
