import type { Provider } from "../../base/container.ts";
import { derive } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import type { Document } from "../../model/documents/document.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import type { Ranked } from "../../model/lessons/score.ts";
import { withoutFixed } from "../../model/session-log/fixed.ts";
import {
  DECISIONS,
  type FileRef,
  MEMORY,
  NOTES,
  PRIVATE_MEMORY,
  PROFILE,
  SCRATCHPAD,
  SPACES,
  TODO,
} from "../../model/spaces.ts";
import type { Identity } from "../../workspace/config/identity.ts";
import { identity } from "../../workspace/config/identity.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import type { EventLog } from "../../workspace/memory/event-log.ts";
import { events } from "../../workspace/memory/event-log.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { MemoryReader, NewReader } from "../../workspace/memory/reader.ts";
import { newReader } from "../../workspace/memory/reader.ts";
import type { ListedSession, SessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { factPart } from "./fact-parts.ts";
import { lessonParts } from "./lesson-parts.ts";
import { eventPart, isNews, noticePart, pointerPart } from "./news-parts.ts";
import type { Part, View } from "./part.ts";
import { attemptItems, type BriefSession, detailParts, sessionListPart } from "./session-parts.ts";
import { BriefSessions } from "./sessions.ts";
import { decisionPart, failureItems, noteParts, pluginPart, scratchPart, taskPart } from "./work-parts.ts";

export interface BriefRequest {
  /** How many past sessions to list. */
  sessions: number;
  branch?: string;
  /** The session that will read it. It is not listed as a past one. */
  reader?: string;
  /** The reader was just compacted, and gets its own state back. */
  compacted?: boolean;
  /** Every detail of decisions, and older notes too. */
  whole?: boolean;
  /** Only these parts. */
  views?: View[];
  /** Sessions about a topic that was asked for. */
  related?: { topic: string; sessions: ListedSession[] };
  /** Of all sessions, best first. */
  lessons?: Ranked<StoredLesson>[];
  notices?: string[];
  /** What other people and machines changed since this one's last session. */
  arrivals?: string[];
}

/** Past this size, in tokens at four characters each, the working files are worth a recap. */
const RECAP_TOKENS = 8000;
/** Of these, the latest five are shown, others' first. */
const EVENTS_CONSIDERED = 30;
/** As many as the catalog keeps at hand. */
const OWN_SESSION_WITHIN = 50;

/** Gathers the parts of a brief, in the order in which they are shown. */
export class Briefer {
  constructor(
    private readonly sources: MemoryReader,
    private readonly sessions: BriefSessions,
    private readonly schemas: SchemaRegistry,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
    private readonly identity: Identity,
  ) {}

  async parts(request: BriefRequest): Promise<Part[]> {
    const { sources, me } = this;
    const { whole = false, views = [], related } = request;
    const working = await Promise.all([TODO, NOTES, SCRATCHPAD, DECISIONS].map((file) => sources.document(file)));
    const [todo, notes, scratchpad, decisions] = working as [Document, Document, Document, Document];

    const { sessions, detailed, compacted, relatedSessions } = await this.readSessions(request);
    const details = detailed.flatMap((session) => detailParts(session, compacted));
    const failures = await this.documentsIn("knowledge/failures");
    const attempts = [
      ...failures.flatMap(({ document }) => failureItems(document, me, whole)),
      ...attemptItems(sessions, detailed),
    ];
    const superseded = [...supersededAmong(decisions.entries)].map((entry) => decisionOf(entry).title);
    const recent = await sources.events(this.events, {
      limit: EVENTS_CONSIDERED,
      where: (event) => isNews(event, superseded),
    });
    const arrivals = (request.arrivals ?? []).map((text) => ({ text, verbatim: true }));

    const parts: Part[] = [
      ...(await this.firstTier()),
      ...lessonParts(request.lessons ?? []),
      ...(compacted ? details : []),
      taskPart(todo, me, whole),
      ...noteParts(notes, me, whole),
      scratchPart(scratchpad, me),
      {
        heading: "Failed attempts",
        items: attempts,
        floor: 0.07,
        noun: ["failed attempt", "failed attempts"],
        more: "cpr resume --full",
      },
      decisionPart(decisions, me, whole),
      ...(await this.pluginParts()),
      ...(compacted ? [] : details),
      sessionListPart(
        "Earlier sessions",
        sessions.filter((session) => !detailed.includes(session)),
      ),
      { ...sessionListPart(`Sessions about "${related?.topic}"`, relatedSessions, true), floor: 0.3 },
      {
        heading: "Changed elsewhere since the last session here",
        items: arrivals,
        floor: 0.03,
        noun: ["change", "changes"],
        more: "cpr history",
      },
      eventPart(recent, this.identity),
      pointerPart(
        sources.list(SPACES, "topics").map((file) => this.sources.label(file)),
        await this.documentsIn("knowledge/patterns"),
      ),
    ];
    const skipped = [...sources.problems.splice(0), ...this.catalog.problems()].map((problem) => `Skipped: ${problem}`);
    // A part that is empty because its file cannot be read has to say so.
    if (views.length > 0)
      return [noticePart([...new Set(skipped)]), ...parts.filter(({ view }) => view && views.includes(view))];
    const large = working.reduce((sum, { source }) => sum + source.length / 4, 0) > RECAP_TOKENS;
    const advice = large
      ? [`The working files are over ${RECAP_TOKENS} tokens. \`cpr recap\` and \`cpr tidy\` shorten them.`]
      : [];
    if (related?.sessions.length === 0) advice.push(`No session is about "${related.topic}".`);
    return [noticePart([...(request.notices ?? []), ...new Set(skipped), ...advice]), ...parts];
  }

  /** L1: the profile, and the shared and private MEMORY.md. */
  firstTier(): Promise<Part[]> {
    const part = async (heading: string, file: FileRef, floor: number): Promise<Part> =>
      factPart(heading, await this.sources.document(file), this.sources.label(file), floor, this.me);
    return Promise.all([
      part("Profile", PROFILE, 0.05),
      part("Memory", MEMORY, 0.2),
      part("Private memory", PRIVATE_MEMORY, 0.05),
    ]);
  }

  private readonly me = (): string => this.identity.author;

  /** `detailed` are shown in full: the user's own last session, and a teammate's if that is later. */
  private async readSessions(
    request: BriefRequest,
  ): Promise<Record<"sessions" | "detailed" | "relatedSessions", BriefSession[]> & { compacted: boolean }> {
    const read = (listed: ListedSession[]): Promise<BriefSession[]> =>
      Promise.all(listed.map((session) => this.sessions.read(session)));
    const { own, past } = this.choose(request);
    const recent = await read([...(own ? [own] : []), ...past]);
    if (recent.length > 0 && recent.every(({ by }) => by)) {
      // A busy team must not push the user's own last session out.
      const others = this.catalog.recent({ limit: OWN_SESSION_WITHIN });
      const mine = others.filter(({ digest, sessionId }) => digest && sessionId !== request.reader);
      recent.push(...(await read(mine.slice(0, 1))));
    }
    const all = [...recent, ...(await read(request.related?.sessions ?? []))];
    const logs = await withoutFixed(
      all.map(({ log }) => log),
      request.branch,
    );
    const settled = all.map((session, index) => ({ ...session, log: logs[index] ?? session.log }));
    const sessions = settled.slice(0, recent.length);
    const detailed = [...new Set([sessions.find(({ by }) => !by), sessions[0]])].flatMap((session) => session ?? []);
    return { sessions, detailed, compacted: own !== undefined, relatedSessions: settled.slice(recent.length) };
  }

  private choose({ sessions, branch, reader, compacted }: BriefRequest): {
    own?: ListedSession;
    past: ListedSession[];
  } {
    const recent = this.catalog.recent({ branch, limit: sessions + 1 });
    const found = compacted && reader ? this.catalog.find(reader) : undefined;
    return {
      own: found && { ...found, file: found.digest ?? found.file },
      past: recent.filter(({ sessionId }) => !reader || sessionId !== reader).slice(0, sessions),
    };
  }

  private documentsIn(folder: string): Promise<{ label: string; document: Document }[]> {
    const read = async (file: FileRef): Promise<{ label: string; document: Document }> => ({
      label: this.sources.label(file),
      document: await this.sources.document(file),
    });
    return Promise.all(this.sources.list(SPACES, folder).map(read));
  }

  private async pluginParts(): Promise<Part[]> {
    const parts: Part[] = [];
    for (const schema of this.schemas.outside.filter(({ brief }) => brief)) {
      const owned = schema.paths.flatMap((path) =>
        path.includes("*")
          ? this.sources.list(SPACES, path.replace(/\/?[^/]*\*.*$/, ""))
          : SPACES.map((space) => ({ space, path })),
      );
      const files = owned.filter(({ path }) => this.schemas.forPath(path) === schema);
      try {
        const documents = await Promise.all(files.map((file) => this.sources.document(file)));
        if (files[0]) parts.push(pluginPart(schema, documents, this.sources.label(files[0]), this.me));
      } catch (error) {
        // A plugin's fault costs only its own part.
        this.sources.problems.push(messageOf(error));
      }
    }
    return parts;
  }
}

/** Each brief gets a new one, as it does a reader. */
export const newBriefer: Provider<() => Briefer> = derive(
  (reader: NewReader, all: Agents, registry: SchemaRegistry, catalog: SessionCatalog, log: EventLog, me: Identity) =>
    (): Briefer => {
      const sources = reader();
      return new Briefer(sources, new BriefSessions(sources, me, all), registry, catalog, log, me);
    },
  [newReader, agents, schemas, sessionCatalog, events, identity],
);
