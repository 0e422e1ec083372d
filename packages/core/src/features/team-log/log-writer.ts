import { type Provider, provide } from "../../base/container.ts";
import { CprError, UsageError } from "../../base/errors.ts";
import { type Clock, dayOf, timestamp } from "../../base/time.ts";
import { parseDocument } from "../../model/documents/document.ts";
import { derivedId } from "../../model/documents/ids.ts";
import { sessionSchema } from "../../model/documents/schemas/plain.ts";
import { redact } from "../../model/secrets/redact.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { formatSessionLog } from "../../model/session-log/log-format.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { type FileRef, slugOf, vaultFolder } from "../../model/spaces.ts";
import { cleanOrEmpty } from "../../workspace/archive/supplied.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type ListedSession, type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { writeSessionIndex } from "../../workspace/memory/session-index.ts";
import { type Choice, curatedLog, isEmptyLog, parseSummary } from "./curated.ts";
import { extendLog, retitled } from "./extend.ts";

const FOLDER = vaultFolder("shared", "sessions");

export interface LogRequest {
  /** The agent's summary, as Markdown. Empty to use the digest alone. */
  summary?: string;
  /** Without it, the latest session that has a digest. */
  sessionId?: string;
  topic?: string;
  note?: string;
  sections?: Choice[];
  /** For a session that has no digest to say so. */
  branch?: string;
  dryRun?: boolean;
}

export interface WrittenLog {
  path: string;
  topic: string;
  sessionId: string | null;
  /** The private digest that it drew on. */
  digest: string | null;
  /** All of the shared file. */
  text: string;
  created: boolean;
  changed: boolean;
  dryRun: boolean;
}

const nameOf = ({ path }: FileRef): string => path.replace(/^.*\/|\.md$/gi, "");

/** Writes a session's curated log in the shared space. A second run for the same session extends the same file. */
export class LogWriter {
  constructor(
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  async write(request: LogRequest): Promise<WrittenLog> {
    const text = await cleanOrEmpty(request.summary);
    const summary = text ? parseSummary(text) : undefined;
    if (request.dryRun) return { ...(await this.plan(request, summary)).result, dryRun: true };
    return this.files.locked("shared", async () => {
      const { file, result } = await this.plan(request, summary);
      if (summary?.raw) await this.keepPrivate(file, summary.raw);
      if (result.changed) {
        this.catalog.writing([file], () => this.files.write(file, result.text));
        await this.events.add("shared", { action: "compress", text: await redact(`${result.topic} (${result.path})`) });
      }
      await writeSessionIndex(this.files);
      return result;
    });
  }

  private async plan(request: LogRequest, summary?: SessionLog): Promise<{ file: FileRef; result: WrittenLog }> {
    const session = this.session(request.sessionId);
    // A digest may have been edited by hand since it was captured.
    const digest = session?.digest && parseSessionLog(await redact(this.files.read(session.digest) ?? ""));
    const content = curatedLog(summary, digest, request.sections);
    content.notes = [content.notes, await cleanOrEmpty(request.note)].filter(Boolean).join("\n\n");
    if (isEmptyLog(content)) {
      const cause = digest || summary ? "those sections are empty" : "no session has been captured";
      throw new CprError(`There is nothing to write: ${cause}. Pass a summary on stdin (see \`cpr compress --help\`).`);
    }
    const asked = request.topic === undefined ? undefined : slugOf(await cleanOrEmpty(request.topic));
    if (asked === "") throw new UsageError("A topic needs a letter or a digit.");
    const branch = digest?.branch ?? request.branch;
    // Never the digest's topic, which is the first words that the user typed.
    const suggestions = [
      summary?.topic,
      content.outcome,
      content.keywords.join(" "),
      content.work[0],
      content.decisions[0],
      content.learnings[0],
      content.commits[0]?.subject,
      branch?.replace(/^(?:main|master)$/, ""),
    ];
    const suggested = suggestions.map((each) => slugOf(each ?? "", 40)).find(Boolean) ?? "session";

    const now = this.clock();
    const { author, machine } = this.identity;
    const sessionId = request.sessionId ?? session?.sessionId;
    const started = digest?.started ?? timestamp(now);
    const id = derivedId(sessionId ?? [asked ?? suggested, dayOf(now), author, machine].join("\n"));
    const earlier =
      session?.file.space === "shared"
        ? session.file
        : this.files.list("shared", FOLDER).find(({ path }) => path.endsWith(`-${id}.md`));
    const before = earlier && this.files.read(earlier);
    const known = before === undefined ? undefined : parseSessionLog(before);
    const topic = asked ?? (known?.topic || suggested);
    const minute = started.slice(0, 16).replace(/[T ]/, "-").replace(":", "_");
    const file: FileRef = earlier ?? { space: "shared", path: `${FOLDER}/${minute}-${topic}-${id}.md` };

    const format = (lastActivity: string | undefined): string =>
      formatSessionLog({
        ...content,
        ...{ topic, sessionId, author, started, lastActivity },
        agent: digest?.agent,
        branch,
        raw: session?.digest && this.rawLink(session.digest),
      });
    let text = format(digest?.lastActivity ?? started);
    if (before !== undefined) {
      const extended = extendLog(parseDocument(sessionSchema, before), format(digest?.lastActivity));
      text = retitled(extended, known?.topic ?? "", topic).source;
    }
    const result = {
      path: this.files.label(file),
      topic,
      sessionId: sessionId ?? null,
      digest: session?.digest ? this.files.label(session.digest) : null,
      text,
      created: before === undefined,
      changed: text !== before,
      dryRun: false,
    };
    return { file, result };
  }

  private session(id: string | undefined): ListedSession | undefined {
    return id ? this.catalog.find(id) : this.catalog.recent().find(({ digest }) => digest);
  }

  /** A private file's name has the first words that the user typed, so the link stops at its folder. */
  private rawLink(digest: FileRef): string {
    const id = nameOf(digest).split("-").at(-1);
    return `Private to ${this.identity.author}: the folder in [.cpr/private/raw/](../../private/raw/) that ends in -${id}`;
  }

  /** A summary in the earlier format may end with the conversation itself, which is not the team's. */
  private keepPrivate(log: FileRef, raw: string): Promise<void> {
    return this.files.update({ space: "private", path: `raw/${nameOf(log)}-summary.md` }, (text = "") =>
      text.includes(raw) ? undefined : `${text && `${text}\n`}${raw}\n`,
    );
  }
}

export const logWriter: Provider<LogWriter> = provide(LogWriter, [files, sessionCatalog, events, identity, clock]);
