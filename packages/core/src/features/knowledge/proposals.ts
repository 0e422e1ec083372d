import { type Provider, provide } from "../../base/container.ts";
import { MEMORY, PRIVATE_MEMORY, PROFILE } from "../../model/spaces.ts";
import { readLibrary } from "../../workspace/memory/knowledge-library.ts";
import { type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { type Proposal, recurringFailures, sightingsOfAttempts, sightingsOfFailure } from "./recurring.ts";

/** What failed longer ago than this is no longer a habit, and the cost stays the same with years of sessions. */
const SESSIONS_READ = 50;

/** Failures that came up in three sessions and are not in MEMORY.md yet. */
export class FailureProposals {
  constructor(
    private readonly newReader: NewReader,
    private readonly catalog: SessionCatalog,
  ) {}

  /** Some come from private digests: show one before storing it anywhere. */
  async list(): Promise<Proposal[]> {
    const reader = this.newReader();
    const sightings = (await readLibrary(reader, "failure")).flatMap((item) =>
      item.kind === "failure" ? sightingsOfFailure(item) : [],
    );
    for (const { file, digest, sessionId = file.path } of this.catalog.recent({ limit: SESSIONS_READ })) {
      const logs = digest && digest.space !== file.space ? [file, digest] : [file];
      const attempts = (await Promise.all(logs.map((log) => reader.log(log)))).flatMap(({ failures }) => failures);
      sightings.push(...sightingsOfAttempts(attempts, sessionId));
    }
    const known = await Promise.all([MEMORY, PRIVATE_MEMORY, PROFILE].map((file) => reader.text(file)));
    return recurringFailures(sightings, known.join("\n"));
  }
}

export const failureProposals: Provider<FailureProposals> = provide(FailureProposals, [newReader, sessionCatalog]);
