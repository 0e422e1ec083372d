import { type Provider, provide } from "../../base/container.ts";
import { shownText } from "../../model/documents/shown.ts";
import { repeats } from "../../model/lessons/compare.ts";
import type { Ranked } from "../../model/lessons/score.ts";
import type { FileRef } from "../../model/spaces.ts";
import { type FiledEntry, readEntries } from "../../workspace/memory/entries.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type LessonBars, lessonBars } from "../../workspace/memory/lesson-bars.ts";
import { type Lessons, lessons, type StoredLesson } from "../../workspace/memory/lessons.ts";
import { type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { findNamed, type Named } from "./named.ts";

/** What can be forgotten or reworded. */
export interface Target extends Named {
  file: FileRef;
  /** An entry, with any copies of it: lines typed twice have one id. */
  entries: FiledEntry[];
  /** A lesson, with its repeats. */
  lessons: StoredLesson[];
}

function entryTargets(entries: FiledEntry[]): Target[] {
  const targets = new Map<string, Target>();
  for (const filed of entries) {
    const { id, text, live, file, entry } = filed;
    const key = `${id} ${live} ${text}`;
    const target = targets.get(key) ?? {
      id,
      kind: entry.kind,
      text,
      otherTexts: entry.fields.map(({ value }) => value),
      live,
      file,
      entries: [],
      lessons: [],
    };
    target.entries.push(filed);
    targets.set(key, target);
  }
  return [...targets.values()];
}

export function lessonTarget(
  { lesson, repeated }: Pick<Ranked<StoredLesson>, "lesson" | "repeated">,
  live = true,
): Target {
  return {
    id: lesson.id,
    kind: "lesson",
    text: lesson.text,
    otherIds: repeated.map(({ id }) => id),
    otherTexts: repeated.map(({ text }) => text),
    live,
    file: { space: "private", path: lesson.path },
    entries: [],
    lessons: [lesson, ...repeated],
  };
}

/** Finds the entry or the lesson that a person means. */
export class Targets {
  constructor(
    private readonly files: MemoryFiles,
    private readonly newReader: NewReader,
    private readonly lessons: Lessons,
    private readonly bars: LessonBars,
  ) {}

  /** `echoes` are the stored lessons that say the same. */
  async find(typed: string): Promise<Target & { echoes: StoredLesson[] }> {
    const entries = entryTargets(await readEntries(this.files, this.newReader(), true));
    const taken = await this.bars.forgotten();
    const stored = (await this.lessons.stored()).filter(
      (lesson) => !taken.some(({ text, time }) => text === lesson.text && lesson.time <= time),
    );
    const ranked = (await this.lessons.ranked()).map((each) => lessonTarget(each));
    const holding = new Set(ranked.flatMap(({ lessons }) => lessons.map(({ id }) => id)));
    const rest = stored.flatMap((lesson) =>
      holding.has(lesson.id) ? [] : lessonTarget({ lesson, repeated: [] }, false),
    );
    const target = findNamed([...entries, ...ranked, ...rest], await shownText(typed), {
      noun: "entry or lesson",
      listedBy: "cpr search WORDS",
      covers: (one, other) => other.kind === "lesson" && (one.id === other.id || repeats(one.text, other.text)),
    });
    const own = new Set(target.lessons.map(({ id }) => id));
    return {
      ...target,
      echoes: stored.filter(({ id, text }) => id !== target.id && (own.has(id) || repeats(target.text, text))),
    };
  }
}

export const targets: Provider<Targets> = provide(Targets, [files, newReader, lessons, lessonBars]);
