import { readFileSync, statSync } from "node:fs";
import { CprError, decodeText, fields, list, parseObject, readAt, withoutBom } from "@cpr-memory/core/kit";
import { inOrder, type Message, messageFrom, type Position, type Session, type Store, sessionFrom } from "./store.ts";

/** An export is one JSON value, which has to be in memory whole. */
const MAX_BYTES = 256 * 2 ** 20;

/** The session that a file is an export of, from its first bytes. */
export function exportedSession(path: string): string | undefined {
  const head = readAt(path, 0, 8192).toString();
  return /^\s*\{\s*"info"\s*:\s*\{/.test(head) ? /"id"\s*:\s*"(ses_[\w-]+)"/.exec(head)?.[1] : undefined;
}

/** What `opencode export` prints: one session, without its sub-agents' own. */
export class ExportStore implements Store {
  private readonly only: Session;
  private readonly all: Message[];

  constructor(path: string) {
    if (statSync(path).size > MAX_BYTES) {
      const limit = `${MAX_BYTES / 2 ** 20} MB`;
      throw new CprError(
        `${path} is over the limit of ${limit}. Load it with \`opencode import\`, then run \`cpr capture\`.`,
      );
    }
    const exported = parseObject(withoutBom(decodeText(readFileSync(path), path)));
    if (!Array.isArray(exported?.messages)) {
      throw new CprError(`${path} is not a whole export. Make it again with \`opencode export ID > FILE\`.`);
    }
    this.only = sessionFrom(fields(exported.info));
    this.all = list(exported.messages).map(({ info, parts }) => messageFrom(fields(info), list(parts)));
  }

  session(id: string): Session | undefined {
    return id === this.only.id ? this.only : undefined;
  }

  messages(sessionId: string, from: Position): Message[] {
    return sessionId === this.only.id ? inOrder(this.all, from) : [];
  }

  timeOf(_sessionId: string, messageId: string): number | undefined {
    return this.all.find(({ id }) => id === messageId)?.time;
  }
}
