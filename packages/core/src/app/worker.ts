import { type Lazy, lazy, type Provider, provide } from "../base/container.ts";
import type { Job } from "../workspace/state/queue.ts";
import { type Step, type StepRunner, stepRunner } from "../workspace/state/steps.ts";
import { type BackgroundSync, backgroundSync } from "./background-sync.ts";
import type { CaptureJobs } from "./capture-jobs.ts";
import { readyStep } from "./ready-step.ts";
import { looks, updates } from "./upkeep.ts";

/** One round of the detached worker. It loads a feature only when there is work for it. */
export class Worker {
  /** False once a job has come from a process that knows of work, which need not show in the files. */
  private isRoutine = true;

  constructor(
    private readonly runner: StepRunner,
    private readonly capture: Lazy<CaptureJobs>,
    private readonly looks: Step[],
    private readonly updates: Step[],
    private readonly sync: BackgroundSync,
    private readonly ready: Step,
  ) {}

  async run(job: Job): Promise<void> {
    this.isRoutine &&= job.type === "started" || job.type === "catch-up";
    if (job.type === "changed" || job.type === "started") return;
    await this.runner.attempt("capture", async () => (await this.capture()).run(job));
  }

  /** What follows every round of jobs. `isIdle` turns false when there is something more urgent than waiting. */
  async upkeep(isIdle: () => boolean): Promise<void> {
    const { runner, isRoutine } = this;
    await runner.run(this.looks);
    await runner.run(this.updates, !isRoutine);
    if (await this.sync.run(isIdle, isRoutine)) await runner.run(this.updates, true);
    if (isIdle()) await runner.run([this.ready]);
  }
}

export const worker: Provider<Worker> = provide(Worker, [
  stepRunner,
  lazy(async () => (await import("./capture-jobs.ts")).captureJobs),
  looks,
  updates,
  backgroundSync,
  readyStep,
]);
