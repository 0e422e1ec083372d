import { shorten } from "../../base/wording.ts";
import type { Item, Part } from "./part.ts";

export interface Shown {
  item: Item;
  text: string;
  cut: boolean;
  cost: number;
}

export interface Measure {
  /** An item as it will be printed, given its text, which may have been cut. */
  format(item: Item, text: string, part: Part): string;
  /** The line that stands above it. */
  group(item: Item): string;
  cost(text: string): number;
}

/** Until every part has been served, one long entry gets no more characters than this. */
const FIRST_CUT = 600;
/** A shorter stump says nothing. */
const SHORTEST = 40;
/** No tokenizer fits more characters than this in a token of ordinary text, so longer text need not be tried. */
const CHARACTERS_PER_TOKEN = 8;
/** Floors shrink until together they take no more than this, which leaves room for what is essential. */
const ALL_FLOORS = 0.7;
/** Each round lets a part take this many times its floor. */
const ROUNDS = [1.5, 2, 3, 5, 10, Number.POSITIVE_INFINITY];

class Allocation {
  readonly shown = new Map<Part, Shown[]>();
  private readonly spent = new Map<Part, number>();
  private readonly headings = new Set<string>();

  constructor(
    private left: number,
    private readonly measure: Measure,
  ) {}

  /** Adds a part's next items while its total stays within `allowance`. A part's first item is cut to fit. */
  fill(part: Part, allowance: number, count: number = part.items.length): void {
    const shown = this.shown.get(part) ?? [];
    this.shown.set(part, shown);
    while (shown.length < Math.min(count, part.items.length)) {
      const item = part.items[shown.length] as Item;
      const lines = [`\n## ${part.heading}`, item.group && `${part.heading}\n${this.measure.group(item)}`];
      const fresh = lines.filter((line) => line && !this.headings.has(line)) as string[];
      const overhead = fresh.reduce((sum, line) => sum + this.measure.cost(line.slice(line.indexOf("\n"))), 0);
      const spent = this.spent.get(part) ?? 0;
      const room = Math.min(this.left - overhead, allowance - spent);
      const next = shown.length === 0 ? this.within(part, item, FIRST_CUT, room) : this.sized(part, item, FIRST_CUT);
      if (!next || next.cost > room) return;
      shown.push(next);
      for (const line of fresh) this.headings.add(line);
      this.spent.set(part, spent + next.cost);
      this.left -= next.cost + overhead;
    }
  }

  /** Gives what is left to the first `count` items that were cut, up to `length` characters each. */
  lengthen(part: Part, length: number, count: number = part.items.length): void {
    const shown = this.shown.get(part) ?? [];
    for (const [index, before] of shown.slice(0, count).entries()) {
      const longer = before.cut ? this.within(part, before.item, length, this.left + before.cost) : undefined;
      if (!longer || (longer.cut && longer.text.length <= before.text.length)) continue;
      shown[index] = longer;
      this.left -= longer.cost - before.cost;
    }
  }

  private sized(part: Part, item: Item, length: number): Shown {
    const text = this.measure.format(item, shorten(item.text, length), part);
    return { item, text, cut: item.text.length > length, cost: this.measure.cost(text) };
  }

  private within(part: Part, item: Item, longest: number, room: number): Shown | undefined {
    let length = Math.min(longest, item.text.length, Math.floor(room * CHARACTERS_PER_TOKEN));
    while (length >= Math.min(SHORTEST, item.text.length) && length > 0) {
      const shown = this.sized(part, item, length);
      if (shown.cost <= room) return shown;
      length = Math.floor(length * Math.min(0.9, room / shown.cost));
    }
    return undefined;
  }
}

/** Chooses what is shown of each part, for a total cost of at most `budget`. */
export function fit(parts: Part[], budget: number, measure: Measure): Map<Part, Shown[]> {
  const allocation = new Allocation(budget, measure);
  const unlimited = Number.POSITIVE_INFINITY;
  const essential = parts.filter((part) => part.essential);
  essential.sort((a, b) => (a.essential?.rank ?? 0) - (b.essential?.rank ?? 0));

  const floors = parts.reduce((sum, { items, floor }) => sum + (items.length > 0 ? floor : 0), 0);
  const unit = budget * Math.min(1, ALL_FLOORS / floors);

  for (const part of new Set([...essential, ...parts])) allocation.fill(part, part.floor * unit);
  for (const part of essential) {
    allocation.lengthen(part, FIRST_CUT, 1);
    allocation.fill(part, unlimited, part.essential?.count);
  }
  for (const round of ROUNDS) {
    for (const part of parts) {
      allocation.lengthen(part, FIRST_CUT, 1);
      allocation.fill(part, round * part.floor * unit);
    }
  }
  for (const length of [2 * FIRST_CUT, 4 * FIRST_CUT, unlimited]) {
    // An entry many times the budget would fill the brief with its first pages, so it stays a stump.
    const worthIt = (part: Part): boolean =>
      allocation.shown.get(part)?.every(({ item }) => item.text.length < budget * CHARACTERS_PER_TOKEN) ?? false;
    for (const part of new Set([...essential, ...parts]))
      if (length < unlimited || worthIt(part)) allocation.lengthen(part, length);
  }
  return allocation.shown;
}
