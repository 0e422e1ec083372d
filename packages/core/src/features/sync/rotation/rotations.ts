import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../../base/container.ts";
import { CprError } from "../../../base/errors.ts";
import { withLock } from "../../../base/files/lock.ts";
import { readState } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import type { OnProgress } from "../../../base/parallel.ts";
import type { Home } from "../../../base/places/home.ts";
import { home } from "../../../workspace/context.ts";
import type { SyncOptions } from "../options.ts";
import { type Remotes, remotes } from "../remote/remotes.ts";
import type { Route } from "../routes.ts";
import type { Rotation } from "./rotation.ts";

const JOURNAL_VERSION = 1;

/** The rotations that this machine has begun and not finished. One counts only while its new key is the one in use. */
export class Rotations {
  constructor(
    private readonly home: Home,
    private readonly remotes: Remotes,
  ) {}

  locked<T>(route: Route, work: () => Promise<T>, waitMs?: number): Promise<T> {
    return withLock(`${this.pathOf(route)}.lock`, work, waitMs);
  }

  pending(route: Route): Rotation | undefined {
    if (!route.key) return undefined;
    const mend = "Delete it, and run `cpr sync` in each project: each folder uploads its own history with the new key.";
    const saved = readState<Rotation & { version: number }>(this.pathOf(route), mend);
    if (saved?.to !== route.key.text) return undefined;
    if (saved.version > JOURNAL_VERSION)
      throw new CprError("A later cpr began to replace the key. Update cpr to finish that.");
    return saved;
  }

  save(route: Route, rotation: Rotation): void {
    writeAtomic(this.pathOf(route), JSON.stringify({ version: JOURNAL_VERSION, ...rotation }), { mode: 0o600 });
  }

  /** Finishes the route's rotation, if it has one. False if that gave way to someone else's. */
  finish(route: Route, onProgress?: OnProgress, waitMs?: number): Promise<boolean> {
    const work = async (): Promise<boolean> => {
      const rotation = this.pending(route);
      if (!rotation) return true;
      const { RotationRun } = await import("./rotation.ts");
      const stands = await this.remotes.withStorage(route, (storage) =>
        new RotationRun(rotation, {
          open: (prefix, key) => this.remotes.on(storage, route, prefix).withKey(key),
          save: (changed) => this.save(route, changed),
          onProgress,
        }).finish(),
      );
      rmSync(this.pathOf(route));
      return stands;
    };
    return this.locked(route, work, waitMs);
  }

  /** Until its rotation is finished, the new key may find the remote empty. */
  async beforeSync(route: Route, { pull, dryRun, onProgress, waitMs }: SyncOptions): Promise<void> {
    if (!this.pending(route)) return;
    if (pull || dryRun)
      throw new CprError(`Remote ${route.name}: its key is being replaced. \`cpr sync\` finishes that.`);
    await this.finish(route, onProgress, waitMs);
  }

  private pathOf(route: Route): string {
    return join(this.home.stateDir, `rotation-${this.remotes.keyScope(route)}.json`);
  }
}

export const rotations: Provider<Rotations> = provide(Rotations, [home, remotes]);
