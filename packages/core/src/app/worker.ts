import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Lazy, lazy, type Provider, provide } from "../base/container.ts";
import { readCache } from "../base/files/read.ts";
import { writeCache } from "../base/files/write.ts";
import type { Capture } from "../features/capture/capture.ts";
import type { Sync } from "../features/sync/sync.ts";
import type { Settings } from "../model/settings.ts";
import { settings, stateDir } from "../workspace/context.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";
import type { Job } from "../workspace/state/queue.ts";
import { type Step, type StepRunner, stepRunner } from "../workspace/state/steps.ts";
import { readyStep } from "./ready-step.ts";
import { upkeep } from "./upkeep.ts";

const POLL_MS = 100;

/** What the detached worker does. It loads a feature only when there is work for it. */
export class Worker {
  constructor(
    private readonly settings: Settings,
    private readonly stateDir: string,
    private readonly failures: FailureLog,
    private readonly runner: StepRunner,
    private readonly steps: Step[],
    private readonly ready: Step,
    private readonly capture: Lazy<Capture>,
    private readonly sync: Lazy<Sync>,
  ) {}

  run(job: Job): Promise<void> {
    return this.runner.attempt("capture", async () => {
      if (job.type === "changed") return;
      const capture = await this.capture();
      const results = job.type === "capture" ? [await capture.session(job)] : await capture.missed();
      for (const problem of results.flatMap((result) => result?.problems ?? [])) this.failures.add("capture", problem);
    });
  }

  /** What follows every round of jobs. `isIdle` turns false when there is something more urgent than waiting. */
  async upkeep(isIdle: () => boolean): Promise<void> {
    await this.runner.run(this.steps);
    await this.syncWhenDue(isIdle);
    if (isIdle()) await this.runner.run([this.ready]);
  }

  private async syncWhenDue(isIdle: () => boolean): Promise<void> {
    if (!this.settings.sync.auto || !(await this.untilDue(isIdle))) return;
    // A remote that fails is no failure of a hook: the sync's own status has it.
    await this.runner.attempt("sync", async () => {
      const results = await (await this.sync()).all();
      if (results.some(({ pulled }) => pulled.length > 0)) await this.runner.run(this.steps);
    });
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

export const worker: Provider<Worker> = provide(Worker, [
  settings,
  stateDir,
  failures,
  stepRunner,
  upkeep,
  readyStep,
  lazy(async () => (await import("../features/capture/capture.ts")).capture),
  lazy(async () => (await import("./sync.ts")).sync),
]);
