import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { type Fields, text } from "@cpr-memory/core/kit";

const SUFFIX = ".jsonl";
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The session that a file of this name holds. A sub-agent's file holds none. */
export function sessionIdOf(name: string): string | undefined {
  return /^(?!agent-)[\w-]{1,128}\.jsonl$/.test(name) ? name.slice(0, -SUFFIX.length) : undefined;
}

/** The client's name for a file wins over its first record, which a resumed session may have copied. Another name does not. */
export function sessionOf(path: string, first: Fields): string {
  const named = basename(path, SUFFIX).replace(/[^\w-]/g, "-");
  return UUID.test(named) ? named : (sessionIdOf(text(first.sessionId) + SUFFIX) ?? named);
}

/** The files of a session's sub-agents. The agent that writes a compaction summary does none of the work. */
export function subagentFiles(transcript: string): { folder: string; names: string[] } {
  const folder = join(transcript.replace(/\.jsonl$/, ""), "subagents");
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  return { folder, names: names.filter((name) => name.endsWith(SUFFIX) && !name.includes("agent-acompact")).sort() };
}
