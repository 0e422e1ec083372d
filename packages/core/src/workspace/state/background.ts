import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import type { Environment } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import type { Approval } from "../config/approval.ts";
import { approval, environment, outboxes, project, settings } from "../context.ts";
import { files, type MemoryFiles } from "../memory/files.ts";
import { type FailureLog, failures } from "./failure-log.ts";
import type { Outboxes } from "./outbox.ts";
import { type Job, JobQueue } from "./queue.ts";
import { WorkerSlot } from "./slot.ts";

/** Every chunk of the bundle lies beside the command. */
export const COMMAND: string = join(import.meta.dirname, "cpr.cjs");

/** Leaves work to processes that may outlive this one. */
export class Background {
  constructor(
    private readonly project: Project,
    private readonly env: Environment,
    private readonly settings: Settings,
    private readonly approval: Approval,
    private readonly files: MemoryFiles,
    private readonly failures: FailureLog,
    private readonly outboxes: Outboxes | undefined,
  ) {}

  /** Starts cpr with these arguments. */
  async run(args: string[]): Promise<ChildProcess> {
    const { spawn } = await import("node:child_process");
    const child = spawn(process.execPath, [COMMAND, ...args], {
      cwd: this.project.root,
      env: this.env,
      detached: true,
      stdio: "ignore",
      windowsHide: true,
    });
    child.unref();
    return child;
  }

  /** Leaves a job for the worker, and starts one unless it is running. A failure goes to the log. */
  async handOver(job: Job): Promise<void> {
    const failed = (error: unknown): void => this.failures.add("starting the worker", error);
    try {
      new JobQueue(this.project.stateDir).add(job);
      const slot = new WorkerSlot(this.project.stateDir);
      if (!slot.claim()) return;
      const { pid } = (await this.run(["worker"])).on("error", failed);
      if (pid) slot.giveTo(pid);
      else slot.release();
    } catch (error) {
      failed(error);
    }
  }

  /** Has what this workspace wrote synced and indexed. */
  async afterChanges(): Promise<void> {
    if (this.files.changes > 0) await this.syncSoon();
  }

  async syncSoon(): Promise<void> {
    if (!this.settings.sync.auto || !this.approval.approved) return;
    this.files.changes = 0;
    if (!this.outboxes) return this.handOver({ type: "changed" });
    // Even an empty outbox tells the next hook to sync.
    const box = this.outboxes.own;
    await box?.writing(() => {}).catch((error) => this.failures.add("leaving the sync to a hook", error));
  }
}

export const background: Provider<Background> = provide(Background, [
  project,
  environment,
  settings,
  approval,
  files,
  failures,
  outboxes,
]);
