import { basename } from "node:path/posix";
import { derive, type Provider } from "../../base/container.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { shownText } from "../../model/documents/shown.ts";
import { DECISIONS, TODO } from "../../model/spaces.ts";
import { readConflicts } from "../../workspace/memory/conflicts.ts";
import { type EventLog, events, type LoggedEvent } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type MemoryReader, type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { type ListedSession, type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Task, tasksIn } from "../../workspace/memory/tasks.ts";
import type { Decision, Moment, ShownConflict, Timeline } from "./contents.ts";

/** Each log has to be read and redacted, and a page of ten thousand is no longer one to look at. */
const MAX_MOMENTS = 500;

const LOG_NAME = /([^/\\]+)\)$/;
const COMPACTION = /^(\S+), session (\S+?)(?:, after: (.*))?$/s;

/** Reads what a report lists. A file that cannot be read becomes one of `sources.problems`. */
export class ReportGatherer {
  constructor(
    readonly sources: MemoryReader,
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
  ) {}

  async tasks(): Promise<Task[]> {
    return tasksIn(await this.sources.document(TODO));
  }

  async decisions(): Promise<Decision[]> {
    const { entries } = await this.sources.document(DECISIONS);
    const superseded = supersededAmong(entries);
    return entries.toReversed().map((entry) => {
      const { title, time } = decisionOf(entry);
      const details = entry.fields.map(({ name, value }): [string, string] => [name, value]);
      return { title, time, author: entry.author, superseded: superseded.has(entry), details };
    });
  }

  async conflicts(): Promise<ShownConflict[]> {
    const { sources, files } = this;
    return (await readConflicts(files, sources)).map(({ file, line, versions }) => ({
      path: files.label(file),
      line,
      versions: versions.map(({ text }) => text),
    }));
  }

  async timeline(): Promise<Timeline> {
    const sessions = this.catalog.recent();
    const events = this.events.recent({ where: ({ action }) => action === "compaction" || action === "compress" });
    const compactions = events.filter(({ action }) => action === "compaction");
    // A curated log does not name its machine, but the event of its first writing does.
    const machines = new Map(
      events
        .filter(({ action }) => action === "compress")
        .map(({ text, machine }) => [LOG_NAME.exec(text)?.[1], machine]),
    );
    const candidates = [
      ...sessions.map((session) => ({
        time: session.lastActivity,
        read: () => this.session(session, machines.get(basename(session.file.path))),
      })),
      ...compactions.map((event) => ({ time: Date.parse(event.time), read: () => this.compaction(event) })),
    ];
    const moments: Moment[] = [];
    for (const { read } of candidates.sort((a, b) => b.time - a.time).slice(0, MAX_MOMENTS)) moments.push(await read());
    return { moments, sessions: sessions.length, compactions: compactions.length };
  }

  private async session({ file, lastActivity }: ListedSession, writtenOn: string | undefined): Promise<Moment> {
    const { topic, author = "unknown", machine, branch, outcome, requests } = await this.sources.log(file);
    return {
      kind: "session",
      time: lastActivity,
      author,
      machine: machine ?? writtenOn,
      title: topic || "Untitled session",
      detail: outcome ?? requests.find(({ mark }) => mark !== "abandoned")?.text,
      branch,
      private: file.space !== "shared",
    };
  }

  private async compaction({ time, author, machine, text, space }: LoggedEvent): Promise<Moment> {
    const redacted = await shownText(text);
    const [, trigger, , lastWords] = COMPACTION.exec(redacted) ?? [];
    return {
      kind: "compaction",
      time: Date.parse(time),
      author,
      machine,
      title: trigger ? `Compaction (${trigger})` : "Compaction",
      detail: trigger ? lastWords && `After: ${lastWords}` : redacted,
      private: space !== "shared",
    };
  }
}

/** Each report gets its own, with a reader that collects that report's problems. */
export const newGatherer: Provider<() => ReportGatherer> = derive(
  (reader: NewReader, ...rest: [MemoryFiles, SessionCatalog, EventLog]) =>
    () =>
      new ReportGatherer(reader(), ...rest),
  [newReader, files, sessionCatalog, events],
);
