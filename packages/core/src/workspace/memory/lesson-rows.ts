import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { type Cache, cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { type SessionLesson, scoreOf } from "../../model/lessons/score.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { type FileRef, rawFolder } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type MemoryReader, type NewReader, newReader } from "./reader.ts";
import { type ListedSession, type SessionCatalog, sessionCatalog } from "./session-catalog.ts";

/** Only the best of very many lessons are compared with each other. Search finds the rest. */
export const COMPARED = 3000;
/** Kinds of lesson fade at different speeds, so the best are chosen with some to spare, and anew after this much work. */
const CHOSEN: number = COMPARED + 500;
const CHOSEN_FOR_MS = 7 * 86_400_000;
/** The newest sessions, where a lesson that is added by hand shows at once. */
const WATCHED = 50;

export interface StoredLesson extends SessionLesson {
  id: string;
  /** Its digest, in the private space. */
  path: string;
}

/** One digest's fingerprint and lessons, and whether its conversation has still to be read for them. */
export type Row = [stamp: string, lessons: StoredLesson[], unread?: true];
/** By the digest's path. */
export type Rows = Map<string, Row>;

export const digestAt = (path: string): FileRef => ({ space: "private", path });
const digestsOf = (sessions: ListedSession[]): string[] => sessions.flatMap(({ digest }) => digest?.path ?? []);
export const lessonsOf = (rows: Rows): StoredLesson[] => [...rows.values()].flatMap(([, lessons]) => lessons);

export function lessonsIn(log: SessionLog, path: string): StoredLesson[] {
  const { sessionId: session = path, branch, lastActivity, started } = log;
  return log.lessons.map((lesson) => {
    const time = Date.parse(lesson.time ?? lastActivity ?? started ?? "") || 0;
    return { ...lesson, id: derivedId(`lesson ${session} ${lesson.text}`), time, session, branch, path };
  });
}

/** The `count` that score best, each by itself, in the order given. */
export function strongest(lessons: StoredLesson[], count: number, now: number): StoredLesson[] {
  if (lessons.length <= count) return lessons;
  const scores = lessons.map((lesson) => scoreOf({ lesson, score: 0, repeated: [], replaced: [] }, { now }));
  const least = Float64Array.from(scores).sort().at(-count) ?? 0;
  let ties = count - scores.filter((score) => score > least).length;
  return lessons.filter((_, index) => (scores[index] === least ? ties-- > 0 : (scores[index] ?? 0) > least));
}

/** The lessons of each digest. One that has not changed is not read again. */
export class LessonRows {
  constructor(
    private readonly files: MemoryFiles,
    private readonly newReader: NewReader,
    private readonly catalog: SessionCatalog,
  ) {}

  /** Newest session first. It looks at every digest. */
  all(): Promise<Rows> {
    return this.of(digestsOf(this.catalog.recent()), "all");
  }

  /** Enough for the best `COMPARED` at `now`, and every unread digest. Within an epoch it looks only at what changed. */
  async leading(now: number): Promise<Rows> {
    const { epoch, logs } = this.catalog.changes();
    const cache = this.cache<{ epoch: string; now: number; rows: [string, Row][] }>("chosen");
    const holds = cache.value?.epoch === epoch && Math.abs(now - cache.value.now) < CHOSEN_FOR_MS;
    const chosen = (holds && cache.value?.rows) || (await this.chosen(now));
    if (!holds && this.catalog.count() > 0) cache.save({ epoch, now, rows: chosen });
    const watched = this.watched();
    const replaced = new Set([...watched, ...logs.map(({ path }) => path)]);
    const rows = [...chosen.filter(([path]) => !replaced.has(path)), ...(await this.of(watched, "watched"))];
    // In an order that does not depend on which of them changed.
    return new Map(rows.sort(([a], [b]) => (a < b ? 1 : -1)));
  }

  /** The newest digests, and those that changed in this epoch. */
  watched(): string[] {
    return [...new Set(digestsOf([...this.catalog.recent({ limit: WATCHED }), ...this.catalog.changes().sessions]))];
  }

  async read(path: string, reader: MemoryReader = this.newReader()): Promise<Row> {
    const stamp = this.stamp(path);
    const log = await reader.log(digestAt(path));
    const unread = !log.lessonsFound && existsSync(this.files.absolute(digestAt(rawFolder(basename(path, ".md")))));
    return unread ? [stamp, lessonsIn(log, path), true] : [stamp, lessonsIn(log, path)];
  }

  stamp(path: string): string {
    return fingerprint(this.files.absolute(digestAt(path)));
  }

  cache<T>(name: string): Cache<T> {
    return cached<T>(join(this.files.stateDir("shared"), "cache", `lessons-${name}.json`), [
      this.files.folder("private"),
    ]);
  }

  private async chosen(now: number): Promise<[string, Row][]> {
    const rows = await this.all();
    const best = new Set(strongest(lessonsOf(rows), CHOSEN, now));
    return [...rows].flatMap(([path, [stamp, lessons, ...unread]]): [string, Row][] => {
      const kept = lessons.filter((lesson) => best.has(lesson));
      return kept.length + unread.length > 0 ? [[path, [stamp, kept, ...unread]]] : [];
    });
  }

  private async of(paths: string[], name: string): Promise<Rows> {
    const cache = this.cache<[string, Row][]>(name);
    const [known, rows, reader] = [new Map(cache.value), new Map<string, Row>(), this.newReader()];
    for (const path of paths) {
      const row = known.get(path);
      rows.set(path, row?.[0] === this.stamp(path) ? row : await this.read(path, reader));
    }
    if (rows.size !== known.size || [...rows].some(([path, row]) => known.get(path) !== row)) cache.save([...rows]);
    return rows;
  }
}

export const lessonRows: Provider<LessonRows> = provide(LessonRows, [files, newReader, sessionCatalog]);
