import { type Fields, fields, isExpected, linesFrom, text } from "@cpr-memory/core/kit";

/** What the first line of a transcript says. */
export interface Head {
  id: string;
  cwd: string;
  /** Whether the client started the thread for another, as a sub-agent or a reviewer, or for its own purposes. */
  side: boolean;
  /** The session that a sub-agent works for. */
  session: string;
}

export function isSide({ source, thread_source }: Fields): boolean {
  const { subagent, internal } = fields(source);
  return thread_source === "subagent" || subagent !== undefined || internal !== undefined;
}

/** "foreign" if the file is not the client's, and undefined if its first line is not whole yet or cannot be read. */
export function headOf(path: string): Head | "foreign" | undefined {
  try {
    for (const { record } of linesFrom(path, 0)) {
      const meta = fields(record?.payload);
      const id = text(meta.id);
      if (record?.type !== "session_meta" || !/^[\w-]{1,128}$/.test(id)) return "foreign";
      const parent = fields(fields(fields(meta.source).subagent).thread_spawn).parent_thread_id;
      const session = [meta.session_id, meta.parent_thread_id, parent].map(text).find((each) => each && each !== id);
      return { id, cwd: text(meta.cwd), side: isSide(meta), session: session ?? id };
    }
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
  return undefined;
}
