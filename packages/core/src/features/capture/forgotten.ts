import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { type Provider, provide } from "../../base/container.ts";
import { readState } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Purge } from "../../model/commits/commit.ts";
import { isPurgedSession, scrub } from "../../model/commits/purge.ts";
import type { Settings } from "../../model/settings.ts";
import { slugOf } from "../../model/spaces.ts";
import { home, project, settings } from "../../workspace/context.ts";

/** What was purged from a project's memory, and so must not come back from the transcripts that still hold it. */
export class Forgotten {
  private purges: Purge[] | undefined;

  /** In the cpr home, because the transcripts outlive `.state/` and are shared by every clone on this machine. */
  private readonly path: string;

  constructor({ stateDir }: Home, { mainRoot }: Project, { project: id = mainRoot }: Settings) {
    this.path = join(stateDir, "purged", `${slugOf(id)}-${checksum(id).toString(36)}.json`);
  }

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
    this.purges ??= readState<Purge[]>(this.path, "It lists what was purged. Delete it, and run `cpr sync`.") ?? [];
    return this.purges;
  }
}

export const forgotten: Provider<Forgotten> = provide(Forgotten, [home, project, settings]);
