import type { SessionLog } from "../../model/session-log/log.ts";
import type { Identity } from "../../workspace/config/identity.ts";
import type { MemoryReader } from "../../workspace/memory/reader.ts";
import type { ListedSession } from "../../workspace/memory/session-catalog.ts";
import type { Agents } from "../../workspace/plugins/agents.ts";
import type { BriefSession } from "./session-parts.ts";

/** A curated log takes its digest's place, but for what happened after it was written. */
function joined(curated: SessionLog, digest: SessionLog): SessionLog {
  const { requests, files, commits, runs, lastReply, lastActivity, stopped } = digest;
  if (Date.parse(lastActivity ?? "") <= Date.parse(curated.lastActivity ?? "")) return { ...curated, runs };
  const failures = [...curated.failures.filter(({ command }) => !command), ...digest.failures];
  const tasks = [...curated.tasks, ...digest.tasks];
  return { ...curated, requests, files, commits, failures, runs, lastReply, lastActivity, stopped, tasks };
}

/** Reads sessions for the brief, and says whose each one is. */
export class BriefSessions {
  constructor(
    private readonly reader: MemoryReader,
    private readonly identity: Identity,
    private readonly agents: Agents,
  ) {}

  /** `scrub` takes out what was forgotten. */
  async read(listed: ListedSession, scrub: (log: SessionLog) => SessionLog): Promise<BriefSession> {
    const session = await this.stored(listed);
    const log = scrub(session.log);
    // A log is named after its topic.
    if (log.topic === session.log.topic) return { ...session, log, more: `cpr show ${session.label}` };
    return { ...session, log, label: undefined, more: "cpr resume --full" };
  }

  private async stored({ file, digest, sessionId }: ListedSession): Promise<Omit<BriefSession, "more">> {
    const written = await this.reader.log(file);
    const captured = digest && digest.space !== file.space ? await this.reader.log(digest) : undefined;
    // Whoever has a session's digest ran that session, whatever name they went by then.
    const { author } = written;
    const isOthers =
      file.space === "shared" && author && author !== captured?.author && author !== this.identity.author;
    const reopen =
      sessionId && /^[\w.-]+$/.test(sessionId)
        ? (await this.agents.reopener())((captured ?? written).agent, sessionId)
        : undefined;
    // Somebody else's log of this user's session does not speak for them.
    if (isOthers && digest && captured)
      return { log: captured, label: this.reader.label(digest), reopen, by: undefined, own: true };
    return {
      log: captured ? joined(written, captured) : written,
      label: this.reader.label(file),
      reopen: isOthers ? undefined : reopen,
      by: isOthers ? author : undefined,
      own: !isOthers && (file.space !== "shared" || author !== undefined),
    };
  }
}
