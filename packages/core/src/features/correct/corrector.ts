import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { type Clock, timestamp } from "../../base/time.ts";
import { oneLine } from "../../base/wording.ts";
import type { Document, Entry } from "../../model/documents/document.ts";
import { appendBlock, removeLines, replaceLines } from "../../model/documents/edit.ts";
import { idOf, randomId } from "../../model/documents/ids.ts";
import { isPinned } from "../../model/documents/schemas/facts.ts";
import { shownDocument, shownText } from "../../model/documents/shown.ts";
import { findStamp } from "../../model/documents/stamp.ts";
import { isProse, wordsOf } from "../../model/documents/words.ts";
import { addFact } from "../../model/edits/facts.ts";
import { findShown } from "../../model/edits/find.ts";
import { type Forgetting, forgettingsIn, formatForgetting } from "../../model/edits/forgotten.ts";
import { reword } from "../../model/edits/reword.ts";
import { cuttingOf, putBack, takeOut } from "../../model/edits/take-out.ts";
import { type FileRef, FORGOTTEN, PRIVATE_MEMORY, TODO } from "../../model/spaces.ts";
import { sensitiveLines } from "../../workspace/archive/unmovable.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { documents, type MemoryDocuments } from "../../workspace/memory/documents.ts";
import type { FiledEntry } from "../../workspace/memory/entries.ts";
import { cleanLine, cleanText } from "../../workspace/memory/entry-text.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type FactOptions, type Recorded, type Recorder, recorder } from "../../workspace/memory/recorder.ts";
import { noteWritten } from "../../workspace/memory/unsynced.ts";
import { findNamed } from "./named.ts";
import type { Corrected } from "./replies.ts";
import { type Target, type Targets, targets } from "./targets.ts";

type Found = Target & { echoes: Target["lessons"] };

/** Takes back and rewords entries and lessons. The old words go to `forgotten.md` first, so no failure loses them. */
export class Corrector {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly events: EventLog,
    private readonly targets: Targets,
    private readonly recorder: Recorder,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  /** `target` is an id, or some of the words. */
  async forget(target: string): Promise<Corrected> {
    return this.takeBack(await this.targets.find(target));
  }

  async dropTask(task: string): Promise<Corrected> {
    const wanted = { noun: "task", listedBy: "cpr todo list --all", isLive: ({ checked }: Entry) => !checked };
    const { shown } = await findShown(this.documents.read(TODO), task, wanted);
    return this.forget(idOf(shown));
  }

  /** An entry keeps its id and its place. A lesson is a quotation, so its new words become a private fact with its id. */
  async edit(named: string, typed: string): Promise<Corrected> {
    const target = await this.targets.find(named);
    const [first] = target.entries;
    const text = await (first && !isProse(first.entry) ? cleanLine : cleanText)(typed);
    const stamp = { id: target.id, author: this.identity.author };
    const file = first?.file ?? PRIVATE_MEMORY;
    const result = { ...this.describe(target), path: this.files.label(file), text, was: target.text };
    if (first && text === target.text) return { ...result, changed: false };
    await this.change(target, "reworded", (document, entry) => reword(document, entry, text, stamp));
    if (!first) await this.update(file, (document) => addFact(document, text, stamp, false));
    // An event stands only while it quotes a whole title, and that of a pattern or a failure has more than its name.
    const titled = first && ["pattern", "failure"].includes(first.entry.kind);
    await this.events.add(file.space, {
      action: "edit",
      text: titled ? await cleanLine(first.entry.title.replace(target.text, () => text)) : text,
    });
    return result;
  }

  /** Unless the options say where it goes, a fact takes the place of the fact that it replaces. */
  async remember(typed: string, options: FactOptions & { supersedes?: string } = {}): Promise<Recorded> {
    if (options.supersedes === undefined) return this.recorder.remember(typed, options);
    const old = await this.targets.find(options.supersedes);
    for (const filed of old.entries) await this.stored(this.documents.read(filed.file), filed);
    const [first] = old.entries;
    const isFact = first?.entry.kind === "fact";
    const topic =
      options.topic ?? (isFact && !options.pin ? /^topics\/([^/]+)\.md$/.exec(first.file.path)?.[1] : undefined);
    const pin = options.pin ?? (isFact && topic === undefined && isPinned(first.entry));
    const recorded = await this.recorder.remember(typed, { space: options.space ?? first?.file.space, topic, pin });
    if (recorded.id === old.id) return recorded;
    const { id, text } = await this.takeBack(old);
    const related = recorded.related?.filter((each) => each.id !== id);
    return {
      ...recorded,
      related: related?.length ? related : undefined,
      superseded: { id, path: this.files.label(old.file), text },
    };
  }

  /** What can be restored, newest first. */
  async forgotten(): Promise<(Corrected & Pick<Forgetting, "time" | "how">)[]> {
    const records = forgettingsIn(await shownDocument(this.documents.read(FORGOTTEN)));
    return records.reverse().map((record) => ({ ...this.describeRecord(record), time: record.time, how: record.how }));
  }

  /** Undoes the latest forgetting or rewording of an entry or a lesson. */
  undo(named: string): Promise<Corrected> {
    return this.files.locked("private", async () => {
      const list = this.documents.read(FORGOTTEN);
      const shown = forgettingsIn(await shownDocument(list)).reverse();
      const found = findNamed(
        shown.map((record) => ({ ...record, otherTexts: record.also, live: true })),
        await shownText(named),
        {
          noun: "forgotten entry or lesson",
          listedBy: "cpr forget --list",
          covers: (one, other) => one.id === other.id,
        },
      );
      // Copies of an entry, and the same act on two machines, have a record each.
      const same = forgettingsIn(list).filter(
        ({ id, how, text }) => id === found.id && how === found.how && text === found.text,
      );
      if (same.length === 0)
        throw new CprError(`${this.files.label(FORGOTTEN)} has a secret in that record. Restore it by hand.`);
      for (const record of same.toReversed()) await this.restore(record);
      const lowestFirst = same.map(({ record }) => record).sort((a, b) => b.from - a.from);
      await this.update(FORGOTTEN, (document) => lowestFirst.reduce(removeLines, document));
      await this.events.add(found.entry?.file.space ?? "private", {
        action: "forget.undo",
        text: await cleanLine(`${found.kind} ${found.id}`),
      });
      return this.describeRecord(found);
    });
  }

  private async restore({ id, how, text, entry: cutting }: Forgetting): Promise<void> {
    if (!cutting && how === "forgot") return;
    await this.update(cutting?.file ?? PRIVATE_MEMORY, (document) => {
      const present = [...document.entries, ...document.parts].filter((entry) => idOf(entry) === id);
      const [reworded] = how === "reworded" ? present : [];
      if (!cutting) return reworded ? takeOut(document, reworded) : document;
      if (present.some((entry) => oneLine(wordsOf(entry)) === text)) return document;
      if (!reworded) return putBack(document, cutting);
      // A task may have been finished since, so only prose goes back whole.
      return isProse(reworded)
        ? replaceLines(document, reworded.from, reworded.to, cutting.source)
        : reword(document, reworded, text, { id, author: findStamp(cutting.source)?.author });
    });
  }

  private async takeBack(target: Found): Promise<Corrected> {
    await this.change(target, "forgot", takeOut);
    // The team may read the event, so it does not have the words.
    await this.events.add(target.file.space, {
      action: "forget",
      text: await cleanLine(`${target.kind} ${target.id}`),
    });
    return this.describe(target);
  }

  private change(
    target: Found,
    how: Forgetting["how"],
    edit: (document: Document, entry: Entry) => Document,
  ): Promise<void> {
    const { id, kind, text, entries, lessons, echoes } = target;
    // Another machine's clock may be ahead, and a record's time is in whole seconds.
    const latest = Math.max(this.clock().getTime(), ...[...lessons, ...echoes].map(({ time }) => time + 999));
    const also = [...new Set(echoes.map((lesson) => lesson.text))].filter((each) => each !== text);
    const keep = (entry?: Forgetting["entry"]): Promise<void> => {
      const record = { time: timestamp(new Date(latest)), how, kind, id, text, also, entry };
      return this.update(FORGOTTEN, (list) => appendBlock(list, formatForgetting(record, randomId())));
    };
    return this.files.locked("private", async () => {
      if (entries.length === 0) await keep();
      for (const filed of entries) {
        await this.update(filed.file, async (document) => {
          const entry = await this.stored(document, filed);
          await keep({ ...cuttingOf(document, entry), file: filed.file });
          return edit(document, entry);
        });
      }
    });
  }

  /** The entry as the file has it. One with a secret can be neither copied nor redacted without losing its only copy. */
  private async stored(document: Document, { id, file, entry: listed }: FiledEntry): Promise<Entry> {
    const all = ({ entries, parts }: Document): Entry[] => [...entries, ...parts];
    const candidates = all(await shownDocument(document)).filter((entry) => idOf(entry) === id);
    const shown = candidates.find(({ text }) => text === listed.text) ?? candidates[0];
    const entry = all(document).find(({ from }) => from === shown?.from);
    const label = this.files.label(file);
    if (!entry) throw new CprError(`${label} changed meanwhile, and has no entry ${id}. Try again.`);
    if ([...(await sensitiveLines(document.source))].some((line) => line >= entry.from && line < entry.to)) {
      throw new CprError(
        `${label}:${entry.from + 1} holds a secret or <private> text, of which cpr keeps no copy to undo from. Edit it by hand, or use \`cpr purge\`.`,
      );
    }
    return entry;
  }

  private update(file: FileRef, edit: (document: Document) => Document | Promise<Document>): Promise<void> {
    return this.files.locked(file.space, async () => {
      const before = this.documents.read(file);
      const after = await edit(before);
      if (after.source === before.source) return;
      this.files.write(file, after.source);
      noteWritten(this.files, file, before, after);
    });
  }

  private describe({ id, kind, text, file, echoes }: Found): Corrected {
    return {
      id,
      kind,
      path: this.files.label(file),
      text,
      changed: true,
      lessons: echoes.length,
      undo: `cpr forget --undo ${id}`,
    };
  }

  private describeRecord({ id, kind, text, also, entry }: Forgetting): Corrected {
    return { id, kind, path: entry && this.files.label(entry.file), text, changed: true, lessons: also.length };
  }
}

export const corrector: Provider<Corrector> = provide(Corrector, [
  files,
  documents,
  events,
  targets,
  recorder,
  identity,
  clock,
]);
