import { type Provider, provide } from "../base/container.ts";
import { type Capture, capture } from "../features/capture/capture.ts";
import type { CaptureResult } from "../features/capture/result.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";
import type { Job } from "../workspace/state/queue.ts";

/** Capture in the worker, where what had to be skipped goes to the failure log. */
export class CaptureJobs {
  constructor(
    private readonly capture: Capture,
    private readonly failures: FailureLog,
  ) {}

  async run(job: Job): Promise<void> {
    this.log(job.type === "capture" ? [await this.capture.ongoing(job)] : await this.capture.missed("patient"));
  }

  async lookOver(): Promise<void> {
    this.log(await this.capture.missed("thorough"));
  }

  private log(results: (CaptureResult | undefined)[]): void {
    for (const problem of results.flatMap((result) => result?.problems ?? [])) this.failures.add("capture", problem);
  }
}

export const captureJobs: Provider<CaptureJobs> = provide(CaptureJobs, [capture, failures]);
