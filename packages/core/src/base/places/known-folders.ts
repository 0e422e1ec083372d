import { join } from "node:path";
import { checksum } from "../checksum.ts";
import { readCache } from "../files/read.ts";
import { writeCache } from "../files/write.ts";
import type { Home } from "./home.ts";

const MOST = { roots: 200, starts: 30 };

/** `roots` are a project's worktrees, which git forgets when they are removed. `starts` are where its sessions began. */
type Kind = keyof typeof MOST;

/** The folders in which a project was worked on. The list is in the cpr home, where no clone can plant one. */
export class KnownFolders {
  constructor(
    private readonly home: Home,
    private readonly id: string,
  ) {}

  list(kind: Kind): string[] {
    const saved = readCache<{ id?: string; folders?: unknown }>(this.path(kind));
    return saved?.id === this.id && Array.isArray(saved.folders) ? saved.folders.map(String) : [];
  }

  add(kind: Kind, folders: readonly string[]): void {
    const known = this.list(kind);
    const fresh = folders.filter((folder) => !known.includes(folder));
    if (fresh.length > 0)
      writeCache(this.path(kind), { id: this.id, folders: [...fresh, ...known].slice(0, MOST[kind]) });
  }

  private path(kind: Kind): string {
    return join(this.home.stateDir, "folders", `${checksum(this.id).toString(36)}-${kind}.json`);
  }
}
