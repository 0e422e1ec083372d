import { join } from "node:path";
import { fields, readText, text } from "@cpr-memory/core/kit";
import { parsed } from "./calls.ts";

/** The name that a session was last given. The client keeps those of all sessions in one file. */
export function titleOf(home: string, thread: string): string {
  const index = readText(join(home, "session_index.jsonl")) ?? "";
  const start = index.lastIndexOf(`{"id":"${thread}"`);
  return start < 0 ? "" : text(fields(parsed(index.slice(start).split("\n", 1)[0] ?? "")).thread_name);
}
