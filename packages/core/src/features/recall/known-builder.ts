import { basename } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import { readText } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { grouped } from "../../base/grouped.ts";
import { parseDocument } from "../../model/documents/document.ts";
import { plainSchema } from "../../model/documents/schemas/plain.ts";
import { shownText } from "../../model/documents/shown.ts";
import type { MatchTable } from "../../model/lessons/look-up.ts";
import { buildMatchTable, type Group, type Matchable } from "../../model/lessons/match-table.ts";
import { rankLessons } from "../../model/lessons/rank.ts";
import { rawFolder } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type LessonBars, lessonBars } from "../../workspace/memory/lesson-bars.ts";
import { lessonsIn, type StoredLesson } from "../../workspace/memory/lesson-rows.ts";
import { type Lessons, lessons } from "../../workspace/memory/lessons.ts";
import { type MemoryReader, type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { entryItems, lessonItem } from "./known.ts";
import { type RecallSources, recallSources } from "./sources.ts";
import { termsAround } from "./surroundings.ts";
import type { Reminder } from "./table.ts";

/** Search finds the rest. */
const MOST_LESSONS = 1000;
/** The sessions that a hook looks at for lessons that the worker has not seen. */
const WATCHED = 50;
const REQUESTS = 30;
const REQUEST_LENGTH = 300;

interface Session {
  /** Its digest's fingerprint. */
  stamp: string;
  topic: string;
  lessons: (StoredLesson & { about: string[] })[];
}

type Sessions = Map<string, Session>;

/** Builds the table of lessons and curated entries that prompts and files are matched against. */
export class KnownBuilder {
  constructor(
    private readonly sources: RecallSources,
    private readonly newReader: NewReader,
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
    private readonly lessons: Lessons,
    private readonly bars: LessonBars,
  ) {}

  /** With the best lessons of all sessions. For the worker. */
  async buildAll(): Promise<MatchTable> {
    const best = (await this.lessons.leading()).slice(0, MOST_LESSONS);
    // An earlier saying raises a lesson's rank, and stands in for it if its session is deleted.
    const wanted = best.flatMap(({ lesson, repeated }) => [lesson, ...repeated.slice(0, 1)]);
    return this.build(wanted);
  }

  /** With the lessons that it had, and those of the latest sessions. The cost is the same however many there are. */
  update(): Promise<MatchTable> {
    return this.build();
  }

  private async build(wanted?: StoredLesson[]): Promise<MatchTable> {
    const stamp = this.sources.knownStamp();
    const reader = this.newReader();
    const groups = new Map<string, Group>();
    const items = await this.curated(reader, groups);
    const sessions = await this.sessions(reader, wanted);
    const now = this.catalog.recent({ limit: 1 })[0]?.lastActivity ?? 0;
    const all = [...sessions.values()].flatMap((session) => session.lessons);
    const ranked = all.length > 0 ? rankLessons(all, { now, ...(await this.bars.read()) }) : [];
    for (const { lesson } of ranked.slice(0, MOST_LESSONS)) {
      const session = sessions.get(lesson.path) as Session;
      groups.set(lesson.path, { text: session.topic });
      items.push(lessonItem(lesson, lesson.about, session.stamp));
    }
    const table = await buildMatchTable(items, groups, stamp);
    reader.attempt(() => writeAtomic(this.sources.knownTable, table, { flush: false }));
    return table;
  }

  private async curated(reader: MemoryReader, groups: Map<string, Group>): Promise<Matchable<Reminder>[]> {
    const items: Matchable<Reminder>[][] = [];
    for (const file of this.sources.curated()) items.push(entryItems(await reader.document(file), reader.label(file)));
    for (const { path, label, file } of this.sources.topics()) {
      const document = file
        ? await reader.document(file)
        : parseDocument(plainSchema, await shownText(reader.attempt(() => readText(path)) ?? ""));
      const name = label
        .replace(/^.*[\\/]|\.\w+$/g, "")
        .normalize("NFC")
        .replaceAll("_", " ");
      groups.set(label, { text: name, name });
      items.push(entryItems(document, label));
    }
    return items.flat();
  }

  /** Reads only the sessions that changed since the last time, or that lack one of the `wanted` lessons. */
  private async sessions(reader: MemoryReader, wanted: StoredLesson[] | undefined): Promise<Sessions> {
    const cache = cached<{ count: number; sessions: [string, Session][] }>(`${this.sources.knownTable}.json`, [
      this.files.folder("private"),
    ]);
    const saved: Sessions = new Map(cache.value?.sessions);
    const newest = this.catalog.recent({ limit: WATCHED }).flatMap(({ digest }) => digest?.path ?? []);
    const count = this.catalog.count();
    // Sessions can arrive by the hundred, or with old dates. The brief's short list then says which of them matter.
    const missed = count > (cache.value?.count ?? 0) + newest.filter((path) => !saved.has(path)).length;
    const best = missed && !wanted ? (await this.lessons.best()).ranked.map(({ lesson }) => lesson.path) : [];
    const older = wanted?.map(({ path }) => path) ?? [...saved.keys(), ...best];
    const wantedIn = wanted && grouped(wanted, ({ path }) => path);
    const sessions: Sessions = new Map();
    for (const path of new Set([...newest, ...older])) {
      const stamp = this.sources.digestStamp(path);
      const ids = wantedIn && (wantedIn.get(path) ?? []).map(({ id }) => id);
      const known = saved.get(path);
      const isWhole = ids?.every((id) => known?.lessons.some((lesson) => lesson.id === id)) ?? true;
      const session = known?.stamp === stamp && isWhole ? known : await this.read(reader, path, stamp);
      const kept = ids ? session.lessons.filter(({ id }) => ids.includes(id)) : session.lessons;
      if (kept.length > 0 || newest.includes(path)) sessions.set(path, { ...session, lessons: kept });
    }
    cache.save({ count, sessions: [...sessions] });
    return sessions;
  }

  private async read(reader: MemoryReader, path: string, stamp: string): Promise<Session> {
    const log = await reader.log({ space: "private", path });
    const found = lessonsIn(log, path);
    const about = new Map<StoredLesson, string[] | undefined>();
    for (const part of reader.list(["private"], rawFolder(basename(path, ".md")))) {
      const missing = found.filter((lesson) => !about.get(lesson));
      if (missing.length === 0) break;
      const text = reader.attempt(() => this.files.read(part)) ?? "";
      for (const lesson of missing) about.set(lesson, termsAround(lesson.text, text));
    }
    const requests = log.requests.slice(0, REQUESTS).map(({ text }) => text.slice(0, REQUEST_LENGTH));
    return {
      stamp,
      topic: found.length > 0 ? [log.topic, ...requests].join("\n") : "",
      lessons: found.map((lesson) => ({ ...lesson, about: about.get(lesson) ?? [] })),
    };
  }
}

export const knownBuilder: Provider<KnownBuilder> = provide(KnownBuilder, [
  recallSources,
  newReader,
  files,
  sessionCatalog,
  lessons,
  lessonBars,
]);
