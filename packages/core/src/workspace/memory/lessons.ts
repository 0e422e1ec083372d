import { type Provider, provide } from "../../base/container.ts";
import { type Ranked, type Standpoint, scoreOf } from "../../model/lessons/score.ts";
import type { FileRef } from "../../model/spaces.ts";
import { type LessonBars, lessonBars } from "./lesson-bars.ts";
import {
  COMPARED,
  digestAt,
  type LessonRows,
  lessonRows,
  lessonsOf,
  type Rows,
  type StoredLesson,
  strongest,
} from "./lesson-rows.ts";
import { type SessionCatalog, sessionCatalog } from "./session-catalog.ts";

export type { StoredLesson };

/** How many of the best lessons are kept at hand: several briefs' worth, since branch and folder reorder them. */
const AT_HAND = 150;

export type Place = Pick<Standpoint, "branch" | "folder">;

/** No larger with more sessions. */
interface Shortlist {
  /** The catalog's. */
  epoch: string;
  /** The fingerprints of the watched digests, and of those that `pool` comes from. */
  seen: Record<string, string>;
  /** The best lessons with those that they repeat or replace, whatever is curated or forgotten. */
  pool: StoredLesson[];
  /** What `ranked` was last checked against. */
  bars: string;
  ranked: Ranked<StoredLesson>[];
  unread: boolean;
}

/** A ranked lesson, by places in the list that was ranked. */
type Group = [lesson: number, repeated: number[], replaced: number[]];

function rescored(ranked: Ranked<StoredLesson>[], standpoint: Standpoint): Ranked<StoredLesson>[] {
  return ranked.map((each) => ({ ...each, score: scoreOf(each, standpoint) })).sort((a, b) => b.score - a.score);
}

/** The lessons of all of this user's sessions, ranked. The digests are the truth, and the rest is a cache. */
export class Lessons {
  /** Several of the worker's steps ask for these. */
  private held: { revision: string; rows: Rows; ranked?: Ranked<StoredLesson>[] } | undefined;

  constructor(
    private readonly rows: LessonRows,
    private readonly catalog: SessionCatalog,
    private readonly bars: LessonBars,
  ) {}

  /** The best that still hold, as seen from this place. The usual cost is the same however many sessions there are. */
  async best(place: Place = {}): Promise<{ ranked: Ranked<StoredLesson>[]; unread: boolean }> {
    const list = (await this.updated()) ?? (await this.rebuilt());
    return { ranked: rescored(list.ranked, { ...place, now: this.now() }), unread: list.unread };
  }

  /** Every stored lesson, newest session first, whether or not it still holds. It looks at every digest. */
  async stored(): Promise<StoredLesson[]> {
    return lessonsOf(await this.rows.all());
  }

  /** All that still hold, best first. With `barred`, also those that curated or forgotten text stands in for. */
  async ranked({ barred = false }: { barred?: boolean } = {}): Promise<Ranked<StoredLesson>[]> {
    return this.rank(await this.stored(), barred);
  }

  /** As `ranked` with `barred`, as far as the catalog knows of changes. It does not look at every digest. */
  async leading(): Promise<Ranked<StoredLesson>[]> {
    const held = await this.hold();
    held.ranked ??= await this.rankAgain(lessonsOf(held.rows));
    return held.ranked;
  }

  /** The digests whose conversation has not been read for lessons, newest first. Only `thorough` looks at every digest. */
  async unread({ thorough = true }: { thorough?: boolean } = {}): Promise<FileRef[]> {
    const rows = thorough ? await this.rows.all() : (await this.hold()).rows;
    return [...rows].flatMap(([path, [, , unread]]) => (unread ? digestAt(path) : []));
  }

  /** Chooses the best anew, so that the next start of a session need not. */
  async refresh(): Promise<Shortlist> {
    const { epoch } = this.catalog.changes();
    const { rows } = await this.hold();
    const pool = (await this.leading())
      .slice(0, AT_HAND)
      .flatMap(({ lesson, repeated, replaced }) => [lesson, ...repeated.slice(0, 3), ...replaced.slice(0, 1)]);
    const paths = [...this.rows.watched(), ...pool.map(({ path }) => path)];
    const seen = Object.fromEntries(paths.map((path) => [path, rows.get(path)?.[0] ?? ""]));
    return this.save({ epoch, seen, pool, unread: [...rows.values()].some(([, , unread]) => unread) });
  }

  /** For a reader that may come before the worker, and so has to see an edit in place too. */
  private async rebuilt(): Promise<Shortlist> {
    const list = await this.refresh();
    return (await this.updated(list)) ?? list;
  }

  /** The saved list with what has changed since. Undefined if the best have to be chosen anew. */
  private async updated(given?: Shortlist): Promise<Shortlist | undefined> {
    const saved = given ?? this.rows.cache<Shortlist>("best").value;
    if (!saved || saved.epoch !== this.catalog.changes().epoch) return undefined;
    if (!given && (saved.unread || saved.pool.length > 10 * AT_HAND)) return undefined;
    const added = this.rows.watched().filter((path) => !(path in saved.seen));
    const edited = Object.keys(saved.seen).filter((path) => this.rows.stamp(path) !== saved.seen[path]);
    const changed = [...added, ...edited];
    if (changed.length === 0 && saved.bars === this.bars.stamp()) return saved;

    const list = { ...saved, pool: saved.pool.filter(({ path }) => !changed.includes(path)) };
    for (const path of changed) {
      const [stamp, lessons, unread = false] = await this.rows.read(path);
      list.seen[path] = stamp;
      list.pool.push(...lessons);
      list.unread ||= unread;
    }
    const isSame = (one: StoredLesson[]): string => JSON.stringify(one.filter(({ path }) => changed.includes(path)));
    const settled = saved.bars === this.bars.stamp() && isSame(saved.pool) === isSame(list.pool);
    return settled ? this.rows.cache<Shortlist>("best").save(list) : this.save(list);
  }

  private async save(list: Omit<Shortlist, "bars" | "ranked">): Promise<Shortlist> {
    const whole = { ...list, bars: this.bars.stamp(), ranked: await this.rank(list.pool, false) };
    // With no sessions there is nothing to save, and perhaps no memory folder to save it in.
    return this.catalog.count() > 0 ? this.rows.cache<Shortlist>("best").save(whole) : whole;
  }

  private async hold(): Promise<NonNullable<Lessons["held"]>> {
    const revision = this.catalog.revision();
    if (this.held?.revision !== revision) this.held = { revision, rows: await this.rows.leading(this.now()) };
    return this.held;
  }

  /** As `rank` with `barred`. Most turns bring no lesson, and which ones repeat or replace each other is then known. */
  private async rankAgain(all: StoredLesson[]): Promise<Ranked<StoredLesson>[]> {
    const now = this.now();
    const lessons = strongest(all, COMPARED, now);
    const key = lessons.map(({ id, time, kind, by }) => `${id} ${time} ${kind} ${by}`).join();
    const cache = this.rows.cache<{ key: string; groups: Group[] }>("compared");
    if (cache.value?.key === key) {
      const at = (places: number[]): StoredLesson[] => places.flatMap((place) => lessons[place] ?? []);
      const ranked = cache.value.groups.flatMap(([first, repeated, replaced]) =>
        at([first]).map((lesson) => ({ lesson, score: 0, repeated: at(repeated), replaced: at(replaced) })),
      );
      return rescored(ranked, { now });
    }
    const ranked = await this.rank(lessons, true);
    const places = new Map(lessons.map((lesson, place) => [lesson, place]));
    const placeOf = (lesson: StoredLesson): number => places.get(lesson) ?? -1;
    const groups = ranked.map(
      ({ lesson, repeated, replaced }): Group => [placeOf(lesson), repeated.map(placeOf), replaced.map(placeOf)],
    );
    if (groups.length > 0) cache.save({ key, groups });
    return ranked;
  }

  private async rank(lessons: StoredLesson[], barred: boolean): Promise<Ranked<StoredLesson>[]> {
    if (lessons.length === 0) return [];
    const now = this.now();
    const { rankLessons } = await import("../../model/lessons/rank.ts");
    return rankLessons(strongest(lessons, COMPARED, now), { now, ...(barred ? {} : await this.bars.read()) });
  }

  /** Lessons age with the project's work and not with the calendar, so the same memory gives the same brief. */
  private now(): number {
    return this.catalog.recent({ limit: 1 })[0]?.lastActivity ?? 0;
  }
}

export const lessons: Provider<Lessons> = provide(Lessons, [lessonRows, sessionCatalog, lessonBars]);
