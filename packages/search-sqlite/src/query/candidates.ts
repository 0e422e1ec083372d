import type { Filters } from "@cpr-memory/core/kit";
import { dayNumber } from "../postings/format.ts";
import type { Matches, PostingsReader } from "../postings/reader.ts";
import type { Slots } from "../postings/slots.ts";
import { tagsAsked } from "../text/tags.ts";
import type { Concept, Phrase } from "./concepts.ts";
import { estimate, isShort } from "./rank.ts";

/** The units with the highest scores of those that it is offered. Of two with the same, the newer. */
class Leaders {
  /** No lower score has a chance. */
  least = 0;
  private kept: { score: number; day: number; id: number }[] = [];
  private last = { score: 0, day: 0, id: 0 };

  constructor(private readonly size: number) {}

  offer(score: number, day: number, id: number): void {
    const { last } = this;
    if ((score - last.score || day - last.day || id - last.id) < 0) return;
    if (this.kept.push({ score, day, id }) > 2 * this.size) this.trim();
  }

  ids(): number[] {
    this.trim();
    return this.kept.map(({ id }) => id);
  }

  private trim(): void {
    this.kept = this.kept.sort((a, b) => b.score - a.score || b.day - a.day || b.id - a.id).slice(0, this.size);
    this.last = this.kept[this.size - 1] ?? this.last;
    this.least = this.last.score;
  }
}

/** Chooses the few units that are worth reading, by the postings alone. Every unit that matches is considered. */
export class Candidates {
  private readonly slots: Slots;
  /** By place, how many of the conditions a unit meets. */
  private readonly met: Uint8Array;
  private readonly conditions: number;
  private readonly firstDay: number;
  private readonly lastDay: number;
  private readonly scores: Float32Array;
  /** The places that have a score, which are the first `scored` of these. */
  private readonly places: Uint32Array;
  private scored = 0;

  constructor(postings: PostingsReader, filters: Filters, concepts: Concept[], weights: number[]) {
    this.slots = postings.slots;
    const size = this.slots.ids.length;
    const required: Phrase[][] = concepts.filter((concept) => concept.required).map(({ phrases }) => phrases);
    const conditions = [...required, ...tagsAsked(filters)];
    this.conditions = conditions.length;
    this.met = new Uint8Array(size);
    for (const phrases of conditions) this.meet(postings.matches(phrases).places);
    // A unit without a day has 0, and passes no filter on days.
    this.firstDay = dayNumber(filters.since) || (filters.until ? 1 : 0);
    this.lastDay = dayNumber(filters.until) || dayNumber("9999-12-31");
    this.scores = new Float32Array(size);
    this.places = new Uint32Array(size);
    for (const [index, { phrases }] of concepts.entries()) {
      this.score(postings.matches(phrases), weights[index] ?? 0);
    }
  }

  /**
   * The ids of the `count` likeliest short units, and of as many long ones. The estimate for a long one is rough, so
   * no number of sessions can keep an entry or a lesson from being read, nor the other way round.
   */
  likeliest(count: number): { short: number[]; long: number[] } {
    const { ids, lengths, days, weights } = this.slots;
    const [short, long] = [new Leaders(count), new Leaders(count)];
    for (let index = 0; index < this.scored; index++) {
      const place = this.places[index] as number;
      const score = (this.scores[place] as number) * (weights[place] as number);
      const leaders = isShort(lengths[place] as number) ? short : long;
      if (score >= leaders.least && this.passes(place))
        leaders.offer(score, days[place] as number, ids[place] as number);
    }
    return { short: short.ids(), long: long.ids() };
  }

  /** The ids of the newest units that pass the filters, newest first. */
  newest(count: number): number[] {
    const { ids, days } = this.slots;
    const leaders = new Leaders(count);
    for (let place = ids.length - 1; place >= 0; place--) {
      if (ids[place] !== 0 && this.passes(place)) leaders.offer(0, days[place] as number, ids[place] as number);
    }
    return leaders.ids();
  }

  private passes(place: number): boolean {
    const day = this.slots.days[place] as number;
    return this.met[place] === this.conditions && day >= this.firstDay && day <= this.lastDay;
  }

  private meet(places: Uint32Array): void {
    for (let index = 0; index < places.length; index++) (this.met[places[index] as number] as number)++;
  }

  private score({ places, counts }: Matches, weight: number): void {
    const { scores } = this;
    const { lengths, typicalLength } = this.slots;
    for (let index = 0; index < places.length; index++) {
      const place = places[index] as number;
      if (scores[place] === 0) this.places[this.scored++] = place;
      const length = lengths[place] as number;
      (scores[place] as number) += weight * estimate(counts[index] as number, length, typicalLength);
    }
  }
}
