import { withoutFixed } from "../../model/session-log/fixed.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { ListedSession, SessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { ForgottenWords } from "./forgotten.ts";
import { worthTelling } from "./lesson-parts.ts";
import { bare } from "./quotes.ts";
import type { BriefRequest } from "./request.ts";
import { type BriefSession, LATEST_REQUESTS, standing } from "./session-parts.ts";
import type { BriefSessions } from "./sessions.ts";

/** As many as the catalog keeps at hand. */
export const OWN_SESSION_WITHIN = 50;

/** The lessons to tell, and how many more there are. A `compacted` session's latest requests are told whole instead. */
export function chooseLessons(
  { lessons: all = [], whole }: BriefRequest,
  session: BriefSession | undefined,
  compacted: boolean,
): { lessons: StoredLesson[]; untold: number } {
  const latest =
    compacted && session
      ? standing(session.log)
          .slice(-LATEST_REQUESTS)
          .map(({ text }) => bare(text))
      : [];
  const ranked = all.filter(({ lesson }) => !latest.some((text) => text.includes(bare(lesson.text))));
  const lessons = whole ? ranked.map(({ lesson }) => lesson) : worthTelling(ranked, session?.log.sessionId);
  return { lessons, untold: ranked.length - lessons.length };
}

/** Chooses the sessions that a brief tells of, and reads them without what was forgotten or has since been fixed. */
export class SessionChoice {
  constructor(
    private readonly sessions: BriefSessions,
    private readonly catalog: SessionCatalog,
    private readonly forgotten: ForgottenWords,
  ) {}

  /** `detailed` are shown in full: the user's own last session, and a teammate's if that is later. */
  async read(
    request: BriefRequest,
  ): Promise<Record<"sessions" | "detailed" | "relatedSessions", BriefSession[]> & { compacted: boolean }> {
    const { own, past } = this.choose(request);
    const scrub = this.catalog.count() > 0 ? await this.forgotten.scrubber() : (log: SessionLog) => log;
    const read = (listed: ListedSession[]): Promise<BriefSession[]> =>
      Promise.all(listed.map((session) => this.sessions.read(session, scrub)));
    const recent = await read([...(own ? [own] : []), ...past]);
    if (!own && recent.length > 0 && recent.every(({ by }) => by)) {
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
    const detailed = [...new Set([own ? undefined : sessions.find(({ by }) => !by), sessions[0]])].flatMap(
      (session) => session ?? [],
    );
    return { sessions, detailed, compacted: own !== undefined, relatedSessions: settled.slice(recent.length) };
  }

  private choose({ sessions, branch, folder, reader, compacted, continued }: BriefRequest): {
    own?: ListedSession;
    past: ListedSession[];
  } {
    const recent = this.catalog.weighed({ branch, folder, limit: sessions + 1 });
    const found = continued ?? (compacted && reader ? this.catalog.find(reader) : undefined);
    const shown = continued?.sessionId ?? reader;
    return {
      own: found && { ...found, file: found.digest ?? found.file },
      past: recent.filter(({ sessionId }) => !shown || sessionId !== shown).slice(0, sessions),
    };
  }
}
