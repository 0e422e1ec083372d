import { withRoom } from "../text/arrays.ts";
import { LINE_END, Numbering } from "../text/numbering.ts";
import { isUnspaced } from "../text/words.ts";
import { HEAD, initialTerm } from "./format.ts";

/** The lists of all terms, in the order of `terms`. Their heads are still empty. */
export interface Lists {
  terms: string[];
  entries: Uint32Array;
  positions: Uint16Array;
  /** Where each term's start in those two, and where the last one's end. */
  entryStarts: Uint32Array;
  positionStarts: Uint32Array;
}

/** What is counted for each term, side by side so that one read from memory brings all of it. */
const [LAST_UNIT, IN_LAST_UNIT, ENTRIES, POSITIONS, INITIAL, TALLY] = [0, 1, 2, 3, 4, 5];

/** Turns the terms of each unit into the units of each term. */
export class Inverter {
  private readonly terms = new Numbering();
  private tallies = new Int32Array(256 * TALLY);
  /** For each unit, the number and the position of every term in it. */
  private readonly units: { numbers: Int32Array; positions: Uint16Array }[] = [];

  /** Takes the next slot. No phrase runs from one of a unit's fields into the next. */
  add(fields: string[]): void {
    const known = this.terms.texts.length;
    const met = this.terms.numbersIn(fields.join(" # ")).slice();
    this.introduce(known);
    const { tallies } = this;
    const unit = this.units.length + 1;
    let most = met.length;
    for (let index = 0; index < met.length; index++) {
      if (met[index] !== LINE_END && tallies[(met[index] as number) * TALLY + INITIAL] !== 0) most++;
    }
    const [numbers, positions] = [most > met.length ? new Int32Array(most) : met, new Uint16Array(most)];
    let size = 0;
    for (let index = 0, position = 0; index < met.length; index++) {
      let number = met[index] as number;
      if (number === LINE_END) continue;
      do {
        const at = number * TALLY;
        if (tallies[at + LAST_UNIT] !== unit) {
          tallies[at + LAST_UNIT] = unit;
          tallies[at + IN_LAST_UNIT] = 0;
          (tallies[at + ENTRIES] as number)++;
        }
        if ((tallies[at + IN_LAST_UNIT] as number)++ < 0xffff) {
          (tallies[at + POSITIONS] as number)++;
          numbers[size] = number;
          positions[size++] = position;
        }
        number = tallies[at + INITIAL] as number;
      } while (number !== 0);
      position++;
    }
    this.units.push({ numbers: numbers.subarray(0, size), positions });
  }

  /** It uses the tallies up: from here on they say where a term's last entry is, and where its next position goes. */
  lists(): Lists {
    const { tallies } = this;
    const terms = this.terms.texts;
    const [entryStarts, positionStarts] = [new Uint32Array(terms.length + 1), new Uint32Array(terms.length + 1)];
    for (let number = 0; number < terms.length; number++) {
      const at = number * TALLY;
      const [entry, position] = [entryStarts[number] as number, positionStarts[number] as number];
      entryStarts[number + 1] = entry + HEAD.size + (tallies[at + ENTRIES] as number);
      positionStarts[number + 1] = position + (tallies[at + POSITIONS] as number);
      tallies[at + LAST_UNIT] = 0;
      tallies[at + ENTRIES] = entry + HEAD.size - 1;
      tallies[at + POSITIONS] = position;
    }
    const entries = new Uint32Array(entryStarts[terms.length] as number);
    const positions = new Uint16Array(positionStarts[terms.length] as number);
    for (const slot of this.units.keys()) this.distribute(slot, entries, positions);
    return { terms, entries, positions, entryStarts, positionStarts };
  }

  private distribute(slot: number, entries: Uint32Array, positions: Uint16Array): void {
    const { tallies } = this;
    const { numbers, positions: own } = this.units[slot] as Inverter["units"][number];
    for (let index = 0; index < numbers.length; index++) {
      const at = (numbers[index] as number) * TALLY;
      if (tallies[at + LAST_UNIT] === slot + 1) (entries[tallies[at + ENTRIES] as number] as number)++;
      else entries[++(tallies[at + ENTRIES] as number)] = (slot << 16) | 1;
      tallies[at + LAST_UNIT] = slot + 1;
      positions[(tallies[at + POSITIONS] as number)++] = own[index] as number;
    }
  }

  /** Makes room for the terms from this number on. A pair of characters also counts as its first. */
  private introduce(from: number): void {
    const { texts } = this.terms;
    const to = texts.length;
    this.tallies = withRoom(this.tallies, (2 * to - from) * TALLY);
    for (let number = from; number < to; number++) {
      const term = texts[number] ?? "";
      if (!isUnspaced(term)) continue;
      const initial = initialTerm(String.fromCodePoint(term.codePointAt(0) ?? 0));
      this.tallies[number * TALLY + INITIAL] = this.terms.numbersIn(initial)[0] as number;
    }
  }
}
