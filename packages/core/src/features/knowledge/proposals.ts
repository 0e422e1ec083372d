import { MEMORY, PRIVATE_MEMORY, PROFILE } from "../../model/spaces.ts";
import { readLibrary } from "../../workspace/memory/knowledge-library.ts";
import type { MemoryReader } from "../../workspace/memory/reader.ts";
import type { SessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Proposal, recurringFailures, sightingsOfAttempts, sightingsOfFailure } from "./recurring.ts";

/** What failed longer ago than this is no longer a habit, and the cost stays the same with years of sessions. */
const SESSIONS_READ = 50;

/** Failures that belong in MEMORY.md. Some come from private digests: show one before storing it anywhere. */
export async function proposeFailures(reader: MemoryReader, catalog: SessionCatalog): Promise<Proposal[]> {
  const sightings = (await readLibrary(reader, "failure")).flatMap((item) =>
    item.kind === "failure" ? sightingsOfFailure(item) : [],
  );
  for (const { file, digest, sessionId = file.path } of catalog.recent({ limit: SESSIONS_READ })) {
    const logs = digest && digest.space !== file.space ? [file, digest] : [file];
    const attempts = (await Promise.all(logs.map((log) => reader.log(log)))).flatMap(({ failures }) => failures);
    sightings.push(...sightingsOfAttempts(attempts, sessionId));
  }
  const known = await Promise.all([MEMORY, PRIVATE_MEMORY, PROFILE].map((file) => reader.text(file)));
  return recurringFailures(sightings, known.join("\n"));
}
