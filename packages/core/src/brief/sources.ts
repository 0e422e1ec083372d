import type { Identity } from "../config/identity.ts";
import { type Document, parseDocument } from "../documents/document.ts";
import type { SchemaRegistry } from "../documents/registry.ts";
import { messageOf } from "../errors.ts";
import type { MemoryFiles } from "../memory/files.ts";
import { type FileRef, NOTES, type Space } from "../memory/spaces.ts";
import { Standing } from "../memory/standing.ts";
import { redact } from "../secrets/redact.ts";
import type { ListedSession } from "../sessions/catalog.ts";
import type { SessionLog } from "../sessions/log.ts";
import { parseSessionLog } from "../sessions/log-parse.ts";
import type { BriefSession } from "./session-parts.ts";

/** Reads memory on its way to a model: hand-typed secrets are redacted, and a file that cannot be read is skipped. */
export class BriefSources {
  /** A message for each file that was skipped. */
  readonly problems: string[] = [];

  constructor(
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    private readonly identity: Identity,
    private readonly reopenCommand: (sessionId: string) => string,
  ) {}

  async document(file: FileRef): Promise<Document> {
    const text = this.text(file);
    const current = file.path === NOTES.path ? new Standing(this.files, file.space).current(text) : text;
    return parseDocument(this.schemas.forPath(file.path), await redact(current));
  }

  /** The files of a folder in each of these spaces. */
  list(spaces: readonly Space[], folder: string): FileRef[] {
    return spaces.flatMap((space) => this.attempt(() => this.files.list(space, folder)) ?? []);
  }

  /** A curated log takes its digest's place, but for what happened after it was written. */
  async session({ file, digest, sessionId }: ListedSession): Promise<BriefSession> {
    let log = await this.log(file);
    const later = digest && digest.space !== file.space ? await this.log(digest) : undefined;
    if (later && !(Date.parse(later.lastActivity ?? "") <= Date.parse(log.lastActivity ?? ""))) {
      const { requests, files, commits, lastReply, lastActivity } = later;
      const failures = [...log.failures.filter(({ command }) => !command), ...later.failures];
      log = {
        ...log,
        requests,
        files,
        commits,
        failures,
        lastReply,
        lastActivity,
        tasks: [...log.tasks, ...later.tasks],
      };
    }
    return {
      log,
      label: this.files.label(file),
      reopen: sessionId && /^[\w.-]+$/.test(sessionId) ? this.reopenCommand(sessionId) : undefined,
      by: file.space === "shared" && log.author && log.author !== this.identity.author ? log.author : undefined,
    };
  }

  /** Without its raw conversation. */
  async log(file: FileRef): Promise<SessionLog> {
    const [summary = ""] = this.text(file).split(/^## Raw Session Log/im, 1);
    return parseSessionLog(await redact(summary));
  }

  private text(file: FileRef): string {
    return this.attempt(() => this.files.read(file)) ?? "";
  }

  /** Undefined if `read` fails, which is then one of the problems. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problems.push(messageOf(error));
      return undefined;
    }
  }
}
