import { derive, type Provider } from "../../base/container.ts";
import { currentBranch } from "../../base/places/checkout.ts";
import type { Project } from "../../base/places/project.ts";
import type { Document } from "../../model/documents/document.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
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
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { project } from "../../workspace/context.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import { type MemoryReader, type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { Readings } from "../../workspace/memory/readings.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { attemptItems } from "./attempt-parts.ts";
import { chooseLessons, SessionChoice } from "./choice.ts";
import { factPart } from "./fact-parts.ts";
import { type ForgottenWords, forgottenWords } from "./forgotten.ts";
import { lessonPart, rulePart } from "./lesson-parts.ts";
import { eventPart, isNews, noticePart, pointerPart } from "./news-parts.ts";
import type { Part } from "./part.ts";
import { pluginParts } from "./plugin-parts.ts";
import { quotedIn } from "./quotes.ts";
import type { BriefRequest } from "./request.ts";
import { detailParts, sessionListPart } from "./session-parts.ts";
import { BriefSessions } from "./sessions.ts";
import { decisionPart, failureItems, noteParts, scratchPart, taskPart } from "./work-parts.ts";
import { workState } from "./work-state.ts";

/** Past this size, in tokens at four characters each, the working files are worth a recap. */
const RECAP_TOKENS = 8000;
/** Of these, the latest five are shown, others' first. */
const EVENTS_CONSIDERED = 30;
/** Gathers the parts of a brief, in the order in which they are shown. */
export class Briefer {
  constructor(
    private readonly sources: MemoryReader,
    private readonly sessions: SessionChoice,
    private readonly schemas: SchemaRegistry,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly project: Project,
    private readonly readings: Readings,
  ) {}

  async parts(request: BriefRequest): Promise<Part[]> {
    const { sources, me } = this;
    const { whole = false, views = [], related, branch } = request;
    const working = await Promise.all([TODO, NOTES, SCRATCHPAD, DECISIONS].map((file) => sources.document(file)));
    const [todo, notes, scratchpad, decisions] = working as [Document, Document, Document, Document];

    const { sessions, detailed, compacted, relatedSessions } = await this.sessions.read(request);
    const own = detailed.find(({ by }) => !by);
    const state =
      own && views.length === 0 ? workState(own.log, { ...this.project, branch }, compacted && !request.continued) : [];
    const { lessons, untold } = chooseLessons(request, detailed[0], compacted);
    const isTold = quotedIn(lessons.map(({ text }) => text));
    const failures = await this.documentsIn("knowledge/failures");
    const attempts = [
      ...failures.flatMap(({ document }) => failureItems(document, me, whole)),
      ...attemptItems(sessions, detailed, whole),
    ];
    const superseded = [...supersededAmong(decisions.entries)].map((entry) => decisionOf(entry).title);
    const recent = await sources.events(this.events, {
      limit: EVENTS_CONSIDERED,
      where: (event) => isNews(event, superseded),
    });
    const arrivals = (request.arrivals ?? []).map((text) => ({ text, verbatim: true }));
    const added = recent.flatMap(({ action, text }) => (action === "todo.add" ? text : []));
    const times = { now: Date.now(), lastWork: this.catalog.recent({ limit: 1 })[0]?.lastActivity ?? 0 };
    const first = await this.standingParts(lessons);
    const [as, stands] = [request.continued ? "continued" : compacted ? "compacted" : "past", await state] as const;
    const details = detailed.flatMap((session) =>
      detailParts(session, {
        as: session === detailed[0] ? as : "past",
        whole,
        isTold,
        state: session === own ? stands : [],
      }),
    );

    const parts: Part[] = [
      ...first,
      ...(compacted ? details : []),
      lessonPart(lessons, untold, branch, compacted),
      taskPart(todo, me, whole, added),
      ...noteParts(notes, me, whole, times),
      scratchPart(scratchpad, me),
      {
        heading: "Failed attempts",
        items: attempts,
        floor: 0.07,
        noun: ["failed attempt", "failed attempts"],
        more: "cpr resume --full",
      },
      decisionPart(decisions, me, whole, branch),
      ...(await pluginParts(this.schemas, sources, me)),
      ...(compacted ? [] : details),
      sessionListPart(
        "Earlier sessions",
        sessions.filter((session) => !detailed.includes(session)),
        isTold,
      ),
      { ...sessionListPart(`Sessions about "${related?.topic}"`, relatedSessions, isTold, true), floor: 0.3 },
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
    if (request.delivered) this.readings.save();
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

  /** Notes what the next start will read, so that it need not redact and parse what the last session changed. */
  async readAhead(sessions: number): Promise<void> {
    // With a view, git is not asked.
    await this.parts({ sessions, branch: currentBranch(this.project.checkout), views: ["todos"], delivered: true });
  }

  /** The rules among `lessons`, and L1: the profile, and the shared and private MEMORY.md. */
  standingParts(lessons: StoredLesson[]): Promise<Part[]> {
    const part = async (heading: string, file: FileRef, floor: number): Promise<Part> =>
      factPart(heading, await this.sources.document(file), this.sources.label(file), floor, this.me);
    return Promise.all([
      rulePart(lessons),
      part("Profile", PROFILE, 0.05),
      part("Memory", MEMORY, 0.2),
      part("Private memory", PRIVATE_MEMORY, 0.05),
    ]);
  }

  private readonly me = (): string => this.identity.author;

  private documentsIn(folder: string): Promise<{ label: string; document: Document }[]> {
    const read = async (file: FileRef): Promise<{ label: string; document: Document }> => ({
      label: this.sources.label(file),
      document: await this.sources.document(file),
    });
    return Promise.all(this.sources.list(SPACES, folder).map(read));
  }
}

/** Each brief gets a new one, as it does a reader. */
export const newBriefer: Provider<() => Briefer> = derive(
  (
    reader: NewReader,
    all: Agents,
    registry: SchemaRegistry,
    catalog: SessionCatalog,
    log: EventLog,
    me: Identity,
    forgotten: ForgottenWords,
    place: Project,
  ) =>
    (): Briefer => {
      const readings = new Readings(place.stateDir);
      const sources = reader("skip", readings);
      return new Briefer(
        sources,
        new SessionChoice(new BriefSessions(sources, me, all), catalog, forgotten),
        registry,
        catalog,
        log,
        me,
        place,
        readings,
      );
    },
  [newReader, agents, schemas, sessionCatalog, events, identity, forgottenWords, project],
);
