import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { type Cache, cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { type Ranked, type SessionLesson, type Standpoint, scoreOf } from "../../model/lessons/score.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { type FileRef, rawFolder } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type LessonBars, lessonBars } from "./lesson-bars.ts";
import { type MemoryReader, type NewReader, newReader } from "./reader.ts";
import { type SessionCatalog, sessionCatalog } from "./session-catalog.ts";

/** How many of the best lessons are kept at hand: several briefs' worth, since branch and folder reorder them. */
const AT_HAND = 150;
/** Only the best of very many lessons are compared with each other. Search finds the rest. */
const COMPARED = 3000;
/** The sessions that a quick look checks for new lessons. */
const WATCHED = 50;

export interface StoredLesson extends SessionLesson {
  id: string;
  /** Its digest, in the private space. */
  path: string;
}

export type Place = Pick<Standpoint, "branch" | "folder">;

/** One digest's fingerprint and lessons, and whether its conversation has still to be read for them. */
type Row = [stamp: string, lessons: StoredLesson[], unread?: true];

/** No larger with more sessions. */
interface Shortlist {
  sessions: number;
  /** The fingerprints of the newest digests, and of those that `pool` comes from. */
  seen: Record<string, string>;
  /** The best lessons with those that they repeat or replace, whatever is curated or forgotten. */
  pool: StoredLesson[];
  /** What `ranked` was last checked against. */
  bars: string;
  ranked: Ranked<StoredLesson>[];
  unread: boolean;
}

const digestAt = (path: string): FileRef => ({ space: "private", path });

export function lessonsIn(log: SessionLog, path: string): StoredLesson[] {
  const { sessionId: session = path, branch, lastActivity, started } = log;
  return log.lessons.map((lesson) => {
    const time = Date.parse(lesson.time ?? lastActivity ?? started ?? "") || 0;
    return { ...lesson, id: derivedId(`lesson ${session} ${lesson.text}`), time, session, branch, path };
  });
}

/** The lessons of all of this user's sessions, ranked. The digests are the truth, and the rest is a cache. */
export class Lessons {
  constructor(
    private readonly files: MemoryFiles,
    private readonly newReader: NewReader,
    private readonly catalog: SessionCatalog,
    private readonly bars: LessonBars,
  ) {}

  /** The best that still hold, as seen from this place. The usual cost is the same however many sessions there are. */
  async best(place: Place = {}): Promise<{ ranked: Ranked<StoredLesson>[]; unread: boolean }> {
    const list = (await this.updated()) ?? (await this.refresh());
    const standpoint = { ...place, now: this.now() };
    const ranked = list.ranked.map((each) => ({ ...each, score: scoreOf(each, standpoint) }));
    return { ranked: ranked.sort((a, b) => b.score - a.score), unread: list.unread };
  }

  /** Every stored lesson, newest session first, whether or not it still holds. It looks at every digest. */
  async stored(): Promise<StoredLesson[]> {
    return [...(await this.rows()).values()].flatMap(([, lessons]) => lessons);
  }

  /** All that still hold, best first. With `barred`, also those that curated or forgotten text stands in for. */
  async ranked({ barred = false }: { barred?: boolean } = {}): Promise<Ranked<StoredLesson>[]> {
    return this.rank(await this.stored(), barred);
  }

  /** The digests whose conversation has not been read for lessons, newest first. */
  async unread(): Promise<FileRef[]> {
    return [...(await this.rows())].flatMap(([path, [, , unread]]) => (unread ? digestAt(path) : []));
  }

  /** Looks at every digest, so that the next start of a session need not. */
  async refresh(): Promise<Shortlist> {
    const sessions = this.catalog.count();
    const rows = await this.rows();
    const best = await this.rank(
      [...rows.values()].flatMap(([, lessons]) => lessons),
      true,
    );
    const pool = best
      .slice(0, AT_HAND)
      .flatMap(({ lesson, repeated, replaced }) => [lesson, ...repeated.slice(0, 3), ...replaced.slice(0, 1)]);
    const paths = [...[...rows.keys()].slice(0, WATCHED), ...pool.map(({ path }) => path)];
    const seen = Object.fromEntries(paths.map((path) => [path, rows.get(path)?.[0] ?? ""]));
    return this.save({ sessions, seen, pool, unread: [...rows.values()].some(([, , unread]) => unread) });
  }

  /** The saved list with what has changed since. Undefined if that is more than a look at the newest digests shows. */
  private async updated(): Promise<Shortlist | undefined> {
    const saved = this.cache<Shortlist>("best").value;
    if (!saved || saved.unread || saved.pool.length > 10 * AT_HAND) return undefined;
    const newest = this.catalog.recent({ limit: WATCHED }).flatMap(({ digest }) => digest?.path ?? []);
    const added = newest.filter((path) => !(path in saved.seen));
    if (this.catalog.count() !== saved.sessions + added.length) return undefined;
    const changed = [...added, ...Object.keys(saved.seen).filter((path) => this.stamp(path) !== saved.seen[path])];
    if (changed.length === 0 && saved.bars === this.bars.stamp()) return saved;

    const reader = this.newReader();
    const list = {
      ...saved,
      sessions: this.catalog.count(),
      pool: saved.pool.filter(({ path }) => !changed.includes(path)),
    };
    for (const path of changed) {
      const [stamp, lessons, unread = false] = await this.rowOf(path, reader);
      list.seen[path] = stamp;
      list.pool.push(...lessons);
      list.unread ||= unread;
    }
    const isSame = (one: StoredLesson[]): string => JSON.stringify(one.filter(({ path }) => changed.includes(path)));
    const settled = saved.bars === this.bars.stamp() && isSame(saved.pool) === isSame(list.pool);
    return settled ? this.cache<Shortlist>("best").save(list) : this.save(list);
  }

  private async save(list: Omit<Shortlist, "bars" | "ranked">): Promise<Shortlist> {
    const whole = { ...list, bars: this.bars.stamp(), ranked: await this.rank(list.pool, false) };
    // With no sessions there is nothing to save, and perhaps no memory folder to save it in.
    return list.sessions > 0 ? this.cache<Shortlist>("best").save(whole) : whole;
  }

  private async rank(lessons: StoredLesson[], barred: boolean): Promise<Ranked<StoredLesson>[]> {
    if (lessons.length === 0) return [];
    const now = this.now();
    const alone = (lesson: StoredLesson): number => scoreOf({ lesson, score: 0, repeated: [], replaced: [] }, { now });
    const compared =
      lessons.length > COMPARED ? lessons.toSorted((a, b) => alone(b) - alone(a)).slice(0, COMPARED) : lessons;
    const { rankLessons } = await import("../../model/lessons/rank.ts");
    return rankLessons(compared, { now, ...(barred ? {} : await this.bars.read()) });
  }

  /** Lessons age with the project's work and not with the calendar, so the same memory gives the same brief. */
  private now(): number {
    return this.catalog.recent({ limit: 1 })[0]?.lastActivity ?? 0;
  }

  private async rows(): Promise<Map<string, Row>> {
    const cache = this.cache<[string, Row][]>("all");
    const [known, rows, reader] = [new Map(cache.value), new Map<string, Row>(), this.newReader()];
    for (const path of this.catalog.recent().flatMap(({ digest }) => digest?.path ?? [])) {
      const row = known.get(path);
      rows.set(path, row?.[0] === this.stamp(path) ? row : await this.rowOf(path, reader));
    }
    if (rows.size !== known.size || [...rows].some(([path, row]) => known.get(path) !== row)) cache.save([...rows]);
    return rows;
  }

  private async rowOf(path: string, reader: MemoryReader): Promise<Row> {
    const stamp = this.stamp(path);
    const log = await reader.log(digestAt(path));
    const unread = !log.lessonsFound && existsSync(this.files.absolute(digestAt(rawFolder(basename(path, ".md")))));
    return unread ? [stamp, lessonsIn(log, path), true] : [stamp, lessonsIn(log, path)];
  }

  private stamp(path: string): string {
    return fingerprint(this.files.absolute(digestAt(path)));
  }

  private cache<T>(name: string): Cache<T> {
    return cached<T>(join(this.files.stateDir("shared"), "cache", `lessons-${name}.json`), [
      this.files.folder("private"),
    ]);
  }
}

export const lessons: Provider<Lessons> = provide(Lessons, [files, newReader, sessionCatalog, lessonBars]);
