import { isOpen, type SessionLog } from "./log.ts";

/**
 * The logs, without the open failures that a later run in one of the others ended. A run counts on the failure's own
 * branch, and on `branch`, where the reader is.
 */
export async function withoutFixed(logs: SessionLog[], branch?: string): Promise<SessionLog[]> {
  // Most starts have no open failure, and need not load a shell parser.
  if (logs.length < 2 || !logs.some(({ failures }) => failures.some(isOpen))) return logs;
  const { settled } = await import("./settle.ts");
  return settled(logs, branch);
}
