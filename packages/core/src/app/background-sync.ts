import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Lazy, lazy, type Provider, provide } from "../base/container.ts";
import { readCache } from "../base/files/read.ts";
import { writeCache } from "../base/files/write.ts";
import { readStatus, syncDirOf } from "../features/sync/status/last-sync.ts";
import type { Sync } from "../features/sync/sync.ts";
import type { Settings } from "../model/settings.ts";
import { SPACES } from "../model/spaces.ts";
import { settings, stateDir } from "../workspace/context.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type MemoryStamp, memoryStamp } from "../workspace/memory/memory-stamp.ts";
import { type StepRunner, stepRunner } from "../workspace/state/steps.ts";

const POLL_MS = 100;

/** The worker's sync. */
export class BackgroundSync {
  constructor(
    private readonly settings: Settings,
    private readonly stateDir: string,
    private readonly files: MemoryFiles,
    private readonly stamp: MemoryStamp,
    private readonly runner: StepRunner,
    private readonly sync: Lazy<Sync>,
  ) {}

  /**
   * Resolves to whether it pulled anything. With `onlyToSend`, as after a start that has just pulled, it is left out
   * while the files are as the last one left them. `isIdle` turns false when there is something more urgent than waiting.
   */
  async run(isIdle: () => boolean, onlyToSend: boolean): Promise<boolean> {
    if (!this.settings.sync.auto) return false;
    let hasPulled = false;
    const run = async (): Promise<boolean> => {
      if (!(await this.untilDue(isIdle))) return false;
      // A remote that fails is no failure of a hook: the sync's own status has it.
      const results = await (await this.sync()).all();
      hasPulled = results.some(({ pulled }) => pulled.length > 0);
      return results.every(({ paused, error }) => !paused && !error);
    };
    await this.runner.run([{ name: "sync", inputs: () => this.stamp.read(), run }], !onlyToSend || this.isUnfinished());
    return hasPulled;
  }

  /** Whether the last sync, which may have been a pull or a person's, left anything to do. */
  private isUnfinished(): boolean {
    return SPACES.map((space) => readStatus(syncDirOf(this.files, space))).some(
      ({ lastSuccess, lastError, unsent, held, problems }) =>
        !lastSuccess || lastError || unsent || held.length + problems.length > 0,
    );
  }

  /** Waits until `sync.interval` has passed since the last background sync. False if a job came first. */
  private async untilDue(isIdle: () => boolean): Promise<boolean> {
    const mark = join(this.stateDir, "cache", "synced.json");
    // Either way round, in case the clock was set back.
    const remaining = this.settings.sync.interval * 1000 - Math.abs(Date.now() - (Number(readCache(mark)) || 0));
    for (const due = performance.now() + remaining; performance.now() < due; await sleep(POLL_MS)) {
      if (!isIdle()) return false;
    }
    writeCache(mark, Date.now());
    return true;
  }
}

export const backgroundSync: Provider<BackgroundSync> = provide(BackgroundSync, [
  settings,
  stateDir,
  files,
  memoryStamp,
  stepRunner,
  lazy(async () => (await import("./sync.ts")).sync),
]);
