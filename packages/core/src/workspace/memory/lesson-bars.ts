import { type Provider, provide } from "../../base/container.ts";
import { fingerprint } from "../../base/files/read.ts";
import { supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { wordsOf } from "../../model/documents/words.ts";
import { forgettingsIn } from "../../model/edits/forgotten.ts";
import type { Standpoint } from "../../model/lessons/score.ts";
import { DECISIONS, FORGOTTEN, MEMORY, NOTES, PRIVATE_MEMORY, PROFILE, TODO } from "../../model/spaces.ts";
import { stateDir } from "../context.ts";
import { type EventLog, events } from "./event-log.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type NewReader, newReader } from "./reader.ts";
import { Readings } from "./readings.ts";

const CURATED = [PROFILE, MEMORY, PRIVATE_MEMORY, DECISIONS, NOTES, TODO];
/** How many of the latest events are checked for an entry that has since been deleted. */
const EVENTS = 200;
/** A session goes on to talk about what it has just recorded. */
const ECHO_MS = 3_600_000;

/** The texts that stand in for lessons: curated entries, and what was forgotten or deleted. */
export class LessonBars {
  constructor(
    private readonly files: MemoryFiles,
    private readonly newReader: NewReader,
    private readonly events: EventLog,
    private readonly stateDir: string,
  ) {}

  /** Changes when they may have. */
  stamp(): string {
    return [...CURATED, FORGOTTEN].map((file) => fingerprint(this.files.absolute(file))).join();
  }

  /** What was taken back with a command, oldest first. */
  async forgotten(): Promise<{ text: string; time: number }[]> {
    const records = forgettingsIn(await this.newReader().document(FORGOTTEN));
    return records.flatMap(({ text, also, time }) =>
      [text, ...also].map((each) => ({ text: each, time: Date.parse(time) })),
    );
  }

  async read(): Promise<Pick<Standpoint, "curated" | "forgotten">> {
    // Usually one of them has changed, and the last brief has read the others.
    const reader = this.newReader("skip", new Readings(this.stateDir));
    const documents = await Promise.all(CURATED.map((file) => reader.document(file)));
    const entries = documents.flatMap((document) => document.entries);
    const superseded = supersededAmong(documents[CURATED.indexOf(DECISIONS)]?.entries ?? []);
    const deleted = (await reader.events(this.events, { limit: EVENTS, withGone: true })).filter(({ gone }) => gone);
    const forgotten = await this.forgotten();
    const byHand = deleted.filter(({ text }) => forgotten.every((each) => each.text !== text));
    return {
      curated: entries.flatMap((entry) => (superseded.has(entry) ? [] : (wordsOf(entry).split("\n", 1)[0] ?? ""))),
      forgotten: [...byHand.map(({ text, time }) => ({ text, time: Date.parse(time) + ECHO_MS })), ...forgotten],
    };
  }
}

export const lessonBars: Provider<LessonBars> = provide(LessonBars, [files, newReader, events, stateDir]);
