import { type Provider, provide } from "../../base/container.ts";
import { CprError, UsageError } from "../../base/errors.ts";
import { type Clock, dayOf } from "../../base/time.ts";
import { type Document, parseDocument } from "../../model/documents/document.ts";
import { appendBlock, endOfSection, insertBlock } from "../../model/documents/edit.ts";
import { randomId } from "../../model/documents/ids.ts";
import type { Block } from "../../model/documents/outline.ts";
import { RECAP } from "../../model/documents/schemas/notes.ts";
import { stamped, withoutMarks } from "../../model/documents/stamp.ts";
import { redact } from "../../model/secrets/redact.ts";
import { DECISIONS, type FileRef, NOTES, TODO } from "../../model/spaces.ts";
import { dayIn, type Range, textOf, withoutRanges } from "../../workspace/archive/moves.ts";
import { cleanOrEmpty, closedOutline, withoutHeadings } from "../../workspace/archive/supplied.ts";
import { type Held, obstaclesIn } from "../../workspace/archive/unmovable.ts";
import { type Archived, archiveFile, writeArchives } from "../../workspace/archive/vault.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { documents, type MemoryDocuments } from "../../workspace/memory/documents.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { isComposedRecap } from "../../workspace/memory/recap-phrases.ts";
import { noteWritten } from "../../workspace/memory/unsynced.ts";
import { composeRecap } from "./recap-text.ts";

export interface RecapResult {
  path: string;
  text: string;
  /** False if NOTES.md says exactly this already. */
  changed: boolean;
  /** Where earlier recaps went. */
  archived: string[];
  held: Held[];
  dryRun: boolean;
}

function recapHeadings({ blocks }: Document): Block[] {
  return blocks.filter(({ level, heading }) => level > 0 && RECAP.pattern?.test(heading.replace(/^\W+/, "")));
}

function bodyOf(notes: Document, heading: Block): Range[] {
  const to = endOfSection(notes, heading);
  const first = notes.blocks.find(({ from }) => from >= heading.to && from < to);
  return first ? [{ from: first.from, to }] : [];
}

function withRecap(notes: Document, text: string): Document {
  const [heading] = recapHeadings(notes);
  if (!heading) return appendBlock(notes, `## ${RECAP.name}\n\n${text}`);
  const spaced = notes.lines[heading.to]?.text.trim() === "";
  return insertBlock(notes, heading.to + Number(spaced), text);
}

/** Writes "Previously On..." in NOTES.md. The recap that it replaces goes to the archive. */
export class Recapper {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  /** Without `written`, the recap is composed from the shared tasks, decisions and notes. */
  async recap(written: string | undefined, dryRun = false): Promise<RecapResult> {
    const text = written === undefined ? await this.composed() : await this.supplied(written);
    if (dryRun) return { ...(await this.plan(text)).result, dryRun };
    return this.files.locked("shared", async () => {
      const { result, archived, notes } = await this.plan(text);
      if (!result.changed) return result;
      writeArchives(this.files, archived);
      const before = this.documents.read(NOTES);
      this.files.write(NOTES, notes.source);
      noteWritten(this.files, NOTES, before, notes);
      await this.events.add("shared", { action: "recap", text: await redact(text) });
      return result;
    });
  }

  private async plan(text: string): Promise<{ result: RecapResult; archived: Archived[]; notes: Document }> {
    const notes = this.documents.read(NOTES);
    const path = this.files.label(NOTES);
    const bodies = recapHeadings(notes).flatMap((heading) => bodyOf(notes, heading));
    const result: RecapResult = { path, text, changed: false, archived: [], held: [], dryRun: false };
    if (bodies.map((body) => withoutMarks(textOf(notes, body))).join("\n") === text) {
      return { result, archived: [], notes };
    }
    const obstacle = await obstaclesIn(notes);
    const moving = bodies.filter((body) => {
      const reason = obstacle(body);
      if (reason) result.held.push({ path, line: body.from + 1, reason });
      return !reason;
    });
    const archived = moving
      .map((body) => textOf(notes, body))
      .map((old) => ({ archive: archiveFile("shared", "recaps", dayIn(old)), text: old }));
    result.changed = true;
    result.archived = [...new Set(archived.map(({ archive }) => this.files.label(archive)))];
    const entry = stamped(text, { id: randomId(), author: this.identity.author });
    return { result, archived, notes: withRecap(withoutRanges(notes, moving), entry) };
  }

  private async supplied(written: string): Promise<string> {
    const outline = closedOutline(await cleanOrEmpty(written), "The recap");
    const text = withoutHeadings(outline).replace(/^\*\*previously on.*\n*/i, "");
    if (!text) throw new UsageError("The recap is empty. Give its text, or none to have it composed.");
    // A composed recap loses the phrases that no entry backs, so this one must not pass for one.
    if (isComposedRecap(text)) return text.replace(".", ":");
    // The stamp ends the first line, which must not be a fence or a table's header.
    return /^(?:[`~]{3}|[|<])/.test(text) ? `As of ${dayOf(this.clock())}:\n\n${text}` : text;
  }

  private async composed(): Promise<string> {
    // Redacted whole: a phrase cut from the middle of <private> text would no longer show that it is private.
    const read = async (file: FileRef): Promise<Document> => {
      const { schema, source } = this.documents.read(file);
      return parseDocument(schema, await redact(source));
    };
    const sources = { notes: await read(NOTES), tasks: await read(TODO), decisions: await read(DECISIONS) };
    const text = composeRecap(sources, dayOf(this.clock()));
    if (text) return text;
    throw new CprError('There are no tasks, decisions or notes to recap. Write one yourself: cpr recap "As of today…"');
  }
}

export const recapper: Provider<Recapper> = provide(Recapper, [files, documents, events, identity, clock]);
