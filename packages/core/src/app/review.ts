import { type Provider, provide } from "../base/container.ts";
import { CprError } from "../base/errors.ts";
import type { Project } from "../base/places/project.ts";
import { type Clock, dayOf } from "../base/time.ts";
import { shorten } from "../base/wording.ts";
import { agendaOf, type Point } from "../features/correct/agenda.ts";
import { type Corrector, corrector } from "../features/correct/corrector.ts";
import type { Corrected } from "../features/correct/replies.ts";
import { type Targets, targets } from "../features/correct/targets.ts";
import { type KnowledgeKeeper, knowledgeKeeper } from "../features/knowledge/keeper.ts";
import { mentionedFiles, missingFiles } from "../features/search/mentions.ts";
import { appendBlock } from "../model/documents/edit.ts";
import type { LessonKind } from "../model/lessons/lesson.ts";
import { DECISIONS, type FileRef, MEMORY, NOTES, REVIEWED, TODO } from "../model/spaces.ts";
import { clock, project } from "../workspace/context.ts";
import { documents, type MemoryDocuments } from "../workspace/memory/documents.ts";
import { readEntries } from "../workspace/memory/entries.ts";
import { cleanLine } from "../workspace/memory/entry-text.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type LessonBars, lessonBars } from "../workspace/memory/lesson-bars.ts";
import { type Lessons, lessons } from "../workspace/memory/lessons.ts";
import { type NewReader, newReader } from "../workspace/memory/reader.ts";
import { type Recorded, type Recorder, recorder } from "../workspace/memory/recorder.ts";

/** An entry or a lesson to look at, as `cpr review --json` gives it. */
export interface ReviewItem extends Pick<Point, "reason" | "why"> {
  id: string;
  /** An entry's kind, or `lesson`. */
  kind: string;
  text: string;
  path: string;
  lesson?: { kind: LessonKind; by: "user" | "agent"; date: string; sharedTo: string };
  /** The entry that it seems to contradict. */
  other?: { id: string; text: string; path: string };
}

const SHARED_TO: Record<LessonKind, FileRef> = {
  rule: MEMORY,
  decision: DECISIONS,
  cause: NOTES,
  "dead-end": { space: "shared", path: "knowledge/failures/general.md" },
  open: TODO,
};

/** What is worth a person's look, and the four things that they can do with it. */
export class Review {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly newReader: NewReader,
    private readonly lessons: Lessons,
    private readonly bars: LessonBars,
    private readonly targets: Targets,
    private readonly corrector: Corrector,
    private readonly recorder: Recorder,
    private readonly knowledge: KnowledgeKeeper,
    private readonly project: Project,
    private readonly clock: Clock,
  ) {}

  async pending(): Promise<ReviewItem[]> {
    return (await this.points()).map((point) => this.itemOf(point));
  }

  /** Leaves it as it is, and does not offer it again. */
  async keep(named: string): Promise<{ id: string; text: string }> {
    const { id, text } = await this.targets.find(named);
    await this.settle(id);
    return { id, text };
  }

  async reword(named: string, text: string): Promise<Corrected> {
    const corrected = await this.corrector.edit(named, text);
    await this.settle(corrected.id);
    return corrected;
  }

  drop(named: string): Promise<Corrected> {
    return this.corrector.forget(named);
  }

  /** Copies a lesson's words, or `words` in their place, to the team's file for its kind. Nothing else of its session goes. */
  async share(named: string, words?: string): Promise<Recorded> {
    const [lesson] = (await this.targets.find(named)).lessons;
    if (!lesson)
      throw new CprError(`${named} is an entry, and only a lesson is shared. Record it again without --private.`);
    const text = await cleanLine(words ?? lesson.text);
    const recorded = await this.record(lesson.kind, text);
    // An entry stands in for a lesson that says the same, unless it is knowledge.
    if (lesson.kind === "dead-end" || text !== lesson.text) await this.corrector.forget(lesson.id);
    await this.settle(lesson.id, recorded.id);
    return recorded;
  }

  private async record(kind: LessonKind, text: string): Promise<Recorded> {
    if (kind === "rule") return this.recorder.remember(text);
    if (kind === "decision") return this.recorder.decide(text);
    if (kind === "cause") return this.recorder.note(text);
    if (kind === "open") return this.recorder.addTask(text);
    const tried = { name: shorten(text, 80), problem: text };
    const { id, file } = await this.knowledge.addFailure(tried, { space: "shared", domain: "general" });
    return { id, path: this.files.label(file), text, changed: true };
  }

  private async settle(...ids: string[]): Promise<void> {
    const own = (await this.points()).filter(({ subject }) => ids.includes(subject.id));
    // A lesson that was in a contradiction has been seen, too.
    const marks = new Set(own.flatMap(({ marks, subject }) => ("entry" in subject ? marks : [...marks, subject.id])));
    const lines = [...marks].map((mark) => `- ${dayOf(this.clock())} ${mark}`).join("\n");
    if (lines) await this.documents.update(REVIEWED, (document) => appendBlock(document, lines));
  }

  private async points(): Promise<Point[]> {
    const reader = this.newReader("fail");
    const reviewed = new Set((await reader.document(REVIEWED)).entries.map(({ title }) => title.split(" ")[1]));
    const taken = await this.bars.forgotten();
    const said = (await this.lessons.ranked({ barred: true }))
      .map(({ lesson }) => lesson)
      .filter((lesson) => !taken.some(({ text, time }) => text === lesson.text && lesson.time <= time));
    return agendaOf({
      entries: await readEntries(this.files, reader),
      lessons: await this.lessons.ranked(),
      said,
      missing: (text) => missingFiles(this.project.root, mentionedFiles(text)),
      now: this.clock().getTime(),
    }).filter(({ marks }) => !marks.some((mark) => reviewed.has(mark)));
  }

  private itemOf({ reason, why, subject, other }: Point): ReviewItem {
    const label = (file: FileRef): string => this.files.label(file);
    const item = {
      id: subject.id,
      reason,
      why,
      text: subject.text,
      other: other && { id: other.id, text: other.text, path: label(other.file) },
    };
    if ("entry" in subject) return { ...item, kind: subject.entry.kind, path: label(subject.file) };
    const { kind, by, time, path } = subject;
    const lesson = { kind, by, date: dayOf(new Date(time)), sharedTo: label(SHARED_TO[kind]) };
    return { ...item, kind: "lesson", path: label({ space: "private", path }), lesson };
  }
}

export const review: Provider<Review> = provide(Review, [
  files,
  documents,
  newReader,
  lessons,
  lessonBars,
  targets,
  corrector,
  recorder,
  knowledgeKeeper,
  project,
  clock,
]);
