import { derive, type Provider } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { type Document, parseDocument } from "../../model/documents/document.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { shownText } from "../../model/documents/shown.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { type FileRef, NOTES, type Space } from "../../model/spaces.ts";
import { Credits } from "./credits.ts";
import { schemas } from "./documents.ts";
import type { EventLog, EventQuery, LoggedEvent } from "./event-log.ts";
import { files, type MemoryFiles } from "./files.ts";
import type { Readings } from "./readings.ts";
import { Standing } from "./standing.ts";

/** The gate for all that is read out of memory. People edit the files, so secrets and `<private>` text are taken out. */
export class MemoryReader {
  /** A message for each file that was skipped. */
  readonly problems: string[] = [];
  readonly credits: Credits;

  constructor(
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    /** `fail` is for a command that has nothing to show without the file. */
    private readonly unreadable: "skip" | "fail" = "skip",
    private readonly readings?: Readings,
  ) {
    this.credits = new Credits(files);
  }

  /** An absent file is empty. */
  text(file: FileRef): Promise<string> {
    return shownText(this.stored(file));
  }

  async document(file: FileRef): Promise<Document> {
    const text = this.stored(file);
    const current = file.path === NOTES.path ? new Standing(this.files, file.space).current(text) : text;
    const schema = this.schemas.forPath(file.path);
    const read = current ? await this.readings?.outlined(this.files.absolute(file), current, schema.opener) : undefined;
    return this.credits.document(file, parseDocument(schema, read?.text ?? (await shownText(current)), read?.outline));
  }

  /** Without its raw conversation. */
  async log(file: FileRef): Promise<SessionLog> {
    const [summary = ""] = this.stored(file).split(/^## Raw Session Log/im, 1);
    const log = parseSessionLog(
      await (this.readings && summary ? this.readings.shown(this.files.absolute(file), summary) : shownText(summary)),
    );
    return { ...log, author: this.credits.log(file, log.author) };
  }

  async events(log: EventLog, query: EventQuery): Promise<LoggedEvent[]> {
    const events = log.recent({ ...query, onProblem: (message) => this.problems.push(message) });
    for (const event of events) event.text = await shownText(event.text);
    return events;
  }

  /** The files of a folder in each of these spaces. */
  list(spaces: readonly Space[], folder: string): FileRef[] {
    return spaces.flatMap((space) => this.attempt(() => this.files.list(space, folder)) ?? []);
  }

  /** False for a file that no schema owns, which may not even be text. */
  hasEntries({ path }: FileRef): boolean {
    return this.schemas.forPath(path).paths.length > 0;
  }

  label(file: FileRef): string {
    return this.files.label(file);
  }

  /** Undefined if `read` fails, which is then one of the problems. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (this.unreadable === "fail") throw error;
      this.problems.push(messageOf(error));
      return undefined;
    }
  }

  private stored(file: FileRef): string {
    return this.attempt(() => this.files.read(file)) ?? "";
  }
}

/** Each use gets a new reader, since it collects that use's problems and a server keeps its workspace. */
export type NewReader = (unreadable?: "skip" | "fail", readings?: Readings) => MemoryReader;

export const newReader: Provider<NewReader> = derive(
  (memory: MemoryFiles, registry: SchemaRegistry): NewReader =>
    (unreadable, readings) =>
      new MemoryReader(memory, registry, unreadable, readings),
  [files, schemas],
);
