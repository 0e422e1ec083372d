import { join } from "node:path";
import { type Provider, provide } from "../../../base/container.ts";
import { messageOf } from "../../../base/errors.ts";
import { readCache } from "../../../base/files/read.ts";
import { writeCache } from "../../../base/files/write.ts";
import type { Project } from "../../../base/places/project.ts";
import type { Clock } from "../../../base/time.ts";
import { CONFLICT_MARK } from "../../../model/documents/stamp.ts";
import { type FileRef, SPACES, type Space } from "../../../model/spaces.ts";
import { clock, project } from "../../../workspace/context.ts";
import { files, type MemoryFiles } from "../../../workspace/memory/files.ts";
import { readPurgeNote, undoneIn } from "../purge/note.ts";
import type { Arrival, Held } from "../report.ts";
import { type Routes, routes } from "../routes.ts";
import { readStatus, recentlyRestored, syncDirOf } from "./last-sync.ts";

// Hooks load this file, so it imports nothing of the engine.

/** Paths are labels, such as `.cpr/TODO.md`, and times are ISO 8601. */
export interface SpaceState {
  space: Space;
  /** Without credentials. Null if the address is not valid; `paused` then says why. */
  remote: string | null;
  team: boolean;
  encrypted: boolean;
  paused: string | null;
  lastSuccess: string | null;
  /** Null once a later sync has succeeded. */
  lastError: { time: string; message: string } | null;
  /** Whether the last sync left changes that the remote does not have. */
  unsent: boolean;
  held: Held[];
  /** Files that had gone missing and were brought back in the last day. */
  restored: string[];
  conflicts: string[];
  /** What a purge left undone, and what is wrong with the remote's contents. */
  problems: string[];
}

export class SyncState {
  constructor(
    private readonly project: Project,
    private readonly files: MemoryFiles,
    private readonly routes: Routes,
    private readonly clock: Clock,
  ) {}

  /** How each space's sync stands, without using the network. */
  spaces(): SpaceState[] {
    const routes = this.routes.orProblem();
    return SPACES.map((space, index) => {
      const route = typeof routes === "string" ? undefined : routes[index];
      const status = readStatus(syncDirOf(this.files, space));
      const label = (path: string): string => this.files.label({ space, path });
      const sameRemote = status.remote === route?.name;
      return {
        space,
        remote: route?.name ?? null,
        team: route?.team !== undefined,
        encrypted: route?.key !== undefined,
        paused: typeof routes === "string" ? routes : (route?.paused ?? null),
        lastSuccess: (sameRemote && status.lastSuccess) || null,
        lastError: (sameRemote && status.lastError) || null,
        unsent: status.unsent,
        held: status.held.map((held) => ({ ...held, path: label(held.path) })),
        restored: recentlyRestored(status, this.clock()).map(({ path }) => label(path)),
        conflicts: status.conflicts.filter((path) => this.hasRivals({ space, path })).map(label),
        problems: [...this.purgeProblems(space), ...status.problems],
      };
    });
  }

  /**
   * What other people and machines changed that has reached this folder since a session here was last told. Paths are
   * labels, and the latest come first. With `delivered`, a session is being told now.
   */
  arrivals(delivered: boolean): Arrival[] {
    const mark = join(this.project.stateDir, "cache", "arrivals.json");
    const told = String(readCache(mark) ?? "");
    const all = SPACES.flatMap((space) =>
      readStatus(syncDirOf(this.files, space)).arrivals.flatMap((each) => (each.time > told ? { ...each, space } : [])),
    ).sort((a, b) => (a.time < b.time ? 1 : -1));
    const byWriter = new Map<string, Arrival>();
    for (const { author, machine, paths, space } of all) {
      const labels = paths.map((path) => this.files.label({ space, path }));
      const earlier = byWriter.get(`${author}@${machine}`)?.paths ?? [];
      byWriter.set(`${author}@${machine}`, { author, machine, paths: [...new Set([...earlier, ...labels])] });
    }
    if (delivered && all[0]) writeCache(mark, all[0].time);
    return [...byWriter.values()];
  }

  /** Someone may have settled the conflict since the last sync. */
  private hasRivals(file: FileRef): boolean {
    try {
      return (this.files.read(file) ?? "").split(CONFLICT_MARK, 3).length > 2;
    } catch {
      return true;
    }
  }

  /** A damaged note must not cost a session its brief. */
  private purgeProblems(space: Space): string[] {
    try {
      return undoneIn(readPurgeNote(this.project.stateDir, space));
    } catch (error) {
      return [messageOf(error)];
    }
  }
}

export const syncState: Provider<SyncState> = provide(SyncState, [project, files, routes, clock]);
