import { type Provider, provide } from "../../base/container.ts";
import { UsageError } from "../../base/errors.ts";
import { currentBranch } from "../../base/places/checkout.ts";
import type { Project } from "../../base/places/project.ts";
import { type Clock, dayOf, timestamp, toMinute } from "../../base/time.ts";
import { type Document, type Entry, normalise } from "../../model/documents/document.ts";
import { appendBlock, appendToSection, formatItem, setFields } from "../../model/documents/edit.ts";
import { idOf, randomId } from "../../model/documents/ids.ts";
import { othersThan, ownersOf } from "../../model/documents/owners.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { type NoteKind, noteText } from "../../model/documents/schemas/notes.ts";
import { SCRATCH_SECTIONS, type ScratchKind } from "../../model/documents/schemas/scratchpad.ts";
import { type TaskStatus, taskStatus } from "../../model/documents/schemas/todo.ts";
import { type Stamp, stamped } from "../../model/documents/stamp.ts";
import { addDecision } from "../../model/edits/decisions.ts";
import { addFact, pinFact, sameFact } from "../../model/edits/facts.ts";
import { type Found, findShown } from "../../model/edits/find.ts";
import { addNote } from "../../model/edits/notes.ts";
import { addTask, changeTask, type TaskChange, type TaskDetails } from "../../model/edits/tasks.ts";
import { type Redacted, redact } from "../../model/secrets/redact.ts";
import {
  DECISIONS,
  type FileRef,
  NOTES,
  PROFILE,
  SCRATCHPAD,
  type Space,
  slugOf,
  subjectSlug,
  TODO,
} from "../../model/spaces.ts";
import { type Identity, identity } from "../config/identity.ts";
import { clock, project } from "../context.ts";
import { documents, type MemoryDocuments } from "./documents.ts";
import { readEntries } from "./entries.ts";
import { cleanFields, cleanLine, cleanText } from "./entry-text.ts";
import { type EventLog, events } from "./event-log.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type NewReader, newReader } from "./reader.ts";
import { type Relation, relatedTo } from "./related.ts";
import { noteWritten } from "./unsynced.ts";

export interface Recorded {
  id: string;
  /** As `MemoryFiles.label` gives it. */
  path: string;
  /** The entry's words as they were stored, after redaction. */
  text: string;
  /** False if memory said this already. */
  changed: boolean;
  /** The entries that a new one seems to contradict, repeat or resemble. Absent if there are none. */
  related?: (Mentioned & { relation: Relation })[];
  /** What a fact took the place of. */
  superseded?: Mentioned;
  /** Of a task that was just started: who else has it. Absent if nobody does. */
  alsoWith?: string[];
}

type Mentioned = Pick<Recorded, "id" | "path" | "text">;

export interface FactOptions {
  pin?: boolean;
  space?: Space;
  topic?: string;
}

export interface DecisionDetails {
  why?: string;
  alternatives?: string;
  impact?: string;
  consequences?: string;
  tags?: string;
  /** Ids or titles. */
  supersedes?: string[];
}

/** The edited document, and the entry that the edit was about. Without an id, that is the newly stamped one. */
interface Edit {
  document: Document;
  text: Redacted;
  id?: string;
}

const TASK_ACTIONS: Record<TaskStatus, string> = {
  pending: "todo.reopen",
  "in-progress": "todo.start",
  blocked: "todo.block",
  done: "todo.done",
};

function factFile(files: MemoryFiles, space: Space, topic: string | undefined): FileRef {
  if (topic === undefined) return space === "user" ? PROFILE : { space, path: "MEMORY.md" };
  const name = subjectSlug(topic.replace(/\.md$/i, ""));
  if (!name) throw new UsageError(`A topic's name needs a letter or a digit, and "${topic}" has none.`);
  const path = `topics/${name}.md`;
  // A file that someone named `C++.md` is that topic's too.
  const named = files
    .list(space, "topics")
    .filter((file) => subjectSlug(/^topics\/([^/]+)\.md$/.exec(file.path)?.[1] ?? "") === name);
  return named.find((file) => file.path === path) ?? named[0] ?? { space, path };
}

/** Everything that people and agents record. Each call redacts its text, edits one file and logs one event. */
export class Recorder {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly clock: Clock,
    private readonly newReader: NewReader,
    private readonly project: Pick<Project, "checkout">,
  ) {}

  async remember(typed: string, options: FactOptions = {}): Promise<Recorded> {
    const { pin = false, space = "shared", topic } = options;
    if (pin && topic !== undefined)
      throw new UsageError("A topic is not in the brief, so pin the fact or give a topic.");
    const text = await cleanText(typed);
    return this.apply(factFile(this.files, space, topic), "remember", (document, stamp) => {
      const same = sameFact(document, text);
      if (!same) return { document: addFact(document, text, stamp, pin), text };
      return { document: pin ? pinFact(document, same) : document, text, id: idOf(same) };
    });
  }

  async addTask(typed: string, options: TaskDetails & { status?: TaskStatus } = {}): Promise<Recorded> {
    const { status = options.blockedBy ? "blocked" : "pending", ...details } = options;
    const text = await cleanLine(typed);
    const fields = await cleanFields(details);
    const change = { ...fields, ...this.stamping(status), status };
    const isBare = status === "pending" && Object.keys(fields).length === 0;
    return this.apply(TODO, "todo.add", (document, stamp) => {
      const same =
        isBare && document.parts.find((part) => part.checked === false && normalise(part.title) === normalise(text));
      return same ? { document, text, id: idOf(same) } : { document: addTask(document, text, change, stamp), text };
    });
  }

  /** `task` is an id, or the task's text or a part of it. Without a status, only the details change. */
  async changeTask(task: string, status: TaskStatus | undefined, details: TaskDetails = {}): Promise<Recorded> {
    const change = { ...(await cleanFields(details)), ...this.stamping(status) };
    let alsoWith: string[] = [];
    const recorded = await this.apply(TODO, status ? TASK_ACTIONS[status] : "todo.edit", async (document) => {
      const { stored: entry, shown } = await findShown(document, task, {
        noun: "task",
        listedBy: "cpr todo list --all",
        isLive: (each) => (taskStatus(each) === "done") === (status === "pending"),
      });
      const next = status ?? (details.blockedBy ? "blocked" : taskStatus(entry));
      if (change.starter && !change.owner && taskStatus(entry) !== "done")
        alsoWith = othersThan(change.starter, ownersOf(shown));
      return {
        document: changeTask(document, entry, { ...change, status: next }),
        text: await redact(shown.title),
        id: idOf(shown),
      };
    });
    return alsoWith.length > 0 ? { ...recorded, alsoWith } : recorded;
  }

  async decide(typed: string, { supersedes = [], ...details }: DecisionDetails = {}): Promise<Recorded> {
    const title = await cleanLine(typed);
    const { why, alternatives, impact, consequences, tags } = await cleanFields(details);
    const branch = currentBranch(this.project.checkout);
    const fields = {
      Rationale: why,
      Alternatives: alternatives,
      Impact: impact,
      Consequences: consequences,
      Tags: tags,
      // Every branch reads the same memory, and this one may never be merged.
      Branch: branch && !/^(?:main|master|trunk)$/.test(branch) ? await cleanText(branch) : undefined,
    };
    return this.apply(DECISIONS, "decide", async (document, stamp) => {
      const superseded = supersededAmong(document.entries);
      const replaced = new Map<Entry, Found>();
      for (const named of supersedes) {
        const found = await findShown(document, named, {
          noun: "decision",
          listedBy: "cpr resume --decisions",
          titleOf: (entry) => decisionOf(entry).title,
          isLive: (entry) => !superseded.has(entry),
        });
        replaced.set(found.stored, found);
      }
      const time = toMinute(timestamp(this.clock()));
      return { document: addDecision(document, { title, time, fields }, [...replaced.values()], stamp), text: title };
    });
  }

  async note(typed: string, kind: NoteKind = "discovery"): Promise<Recorded> {
    const text = await cleanText(typed);
    return this.apply(NOTES, `note.${kind}`, (document, stamp) => ({
      document: addNote(document, kind, text, dayOf(this.clock()), stamp),
      text,
    }));
  }

  /** Takes a blocker or a next action out of the brief. The note stays in the file. */
  resolveNote(note: string): Promise<Recorded> {
    return this.apply(NOTES, "note.resolve", async (document) => {
      const among = ({ kind }: Entry): boolean => kind === "blocker" || kind === "next";
      const wanted = { noun: "blocker or next action", listedBy: "cpr resume --notes", titleOf: noteText, among };
      const { stored, shown } = await findShown(document, note, wanted);
      const { document: edited } = setFields(document, stored, { Resolved: dayOf(this.clock()) });
      return { document: edited, text: await redact(noteText(shown)), id: idOf(shown) };
    });
  }

  async scratch(typed: string, kind: ScratchKind = "note"): Promise<Recorded> {
    const text = await cleanText(typed);
    return this.apply(SCRATCHPAD, "scratch", (document, stamp) => ({
      document: appendToSection(document, { name: SCRATCH_SECTIONS[kind] }, stamped(formatItem(text), stamp)),
      text,
    }));
  }

  /** Adds an entry to the file of a plugin's schema. */
  async record(
    { name, record }: DocumentSchema,
    typed: string,
    typedFields: Record<string, string> = {},
    space: Space = "shared",
  ): Promise<Recorded> {
    if (!record) throw new UsageError(`The schema "${name}" does not say how to record its entries.`);
    const text = await cleanLine(typed);
    const entry = (record.format ?? formatItem)(text, await cleanFields(typedFields));
    return this.apply({ space, path: record.path }, `record.${slugOf(name)}`, (document, stamp) => {
      const { section } = record;
      const block = stamped(entry, stamp);
      return {
        document: section ? appendToSection(document, { name: section }, block) : appendBlock(document, block),
        text,
      };
    });
  }

  private stamping(status: TaskStatus | undefined): Pick<TaskChange, "today" | "starter"> {
    return { today: dayOf(this.clock()), starter: status === "in-progress" ? this.identity.author : undefined };
  }

  private async apply(
    file: FileRef,
    action: string,
    edit: (document: Document, stamp: Stamp) => Edit | Promise<Edit>,
  ): Promise<Recorded> {
    const stamp = { id: randomId(), author: this.identity.author };
    const recorded = await this.files.locked(file.space, async () => {
      const before = this.documents.read(file);
      const { document, text, id = stamp.id } = await edit(before, stamp);
      const changed = document.source !== before.source;
      if (changed) {
        this.files.write(file, document.source);
        noteWritten(this.files, file, before, document);
        await this.events.add(file.space, { action, text });
      }
      return { id, path: this.files.label(file), text, changed };
    });
    const related = recorded.id === stamp.id && file !== SCRATCHPAD ? await this.relatedTo(stamp.id) : [];
    return related.length > 0 ? { ...recorded, related } : recorded;
  }

  private async relatedTo(id: string): Promise<NonNullable<Recorded["related"]>> {
    const all = await readEntries(this.files, this.newReader());
    const added = all.find((each) => each.id === id);
    return (added ? relatedTo(added, all) : []).map(({ other: { id, file, text }, relation }) => ({
      id,
      path: this.files.label(file),
      text,
      relation,
    }));
  }
}

export const recorder: Provider<Recorder> = provide(Recorder, [
  files,
  documents,
  events,
  identity,
  clock,
  newReader,
  project,
]);
