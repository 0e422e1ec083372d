import { CprError } from "../../base/errors.ts";
import { readText } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import type { Purge } from "../../model/commits/commit.ts";
import { isPurgedSession, scrub } from "../../model/commits/purge.ts";

/** What was purged from a project's memory, and so must not come back from the transcripts that still hold it. */
export class Forgotten {
  private purges: Purge[] | undefined;

  constructor(private readonly path: string) {}

  hasSession(sessionId: string): boolean {
    return isPurgedSession(sessionId, this.current());
  }

  without(text: string): string {
    return scrub(text, this.current());
  }

  add(purges: Purge[]): void {
    const all = new Map([...this.reload(), ...purges].map((purge) => [purge.id, purge]));
    writeAtomic(this.path, JSON.stringify([...all.values()]), { mode: 0o600 });
    this.purges = undefined;
  }

  /** Reads the list again: another process may have purged something. */
  reload(): Purge[] {
    this.purges = undefined;
    return this.current();
  }

  private current(): Purge[] {
    if (this.purges) return this.purges;
    const text = readText(this.path) ?? "[]";
    try {
      this.purges = [...JSON.parse(text)];
      return this.purges;
    } catch {
      throw new CprError(`${this.path}, the list of what was purged, is damaged. Delete it, and run \`cpr sync\`.`);
    }
  }
}
