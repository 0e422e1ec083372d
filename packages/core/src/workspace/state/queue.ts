import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fingerprint, ifPresent, readState } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { slugOf } from "../../model/spaces.ts";

export type Job =
  /** Capture one session. `lastReply` is redacted already. */
  | { type: "capture"; agent: string; sessionId: string; transcript?: string; lastReply?: string }
  /** Capture whatever sessions were missed. */
  | { type: "catch-up" }
  /** Memory changed: only the steps that follow every job. */
  | { type: "changed" }
  /** A session started and found nothing new: those steps, if a file was edited by hand. */
  | { type: "started" };

export interface Queued {
  job: Job;
  /** Takes the job off the queue, unless it has been asked for again in the meantime. */
  finish(): void;
}

/** Whatever a damaged job was, catching up does it too. */
function jobIn(path: string): Job {
  try {
    return readState<Job>(path, "") ?? { type: "changed" };
  } catch {
    return { type: "catch-up" };
  }
}

/** What hooks leave for the worker. A job replaces the same one still waiting, so the queue stays short. */
export class JobQueue {
  readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, "queue");
  }

  add(job: Job): void {
    const name = job.type === "capture" ? `capture-${slugOf(job.sessionId)}${job.lastReply ? "-reply" : ""}` : job.type;
    writeAtomic(join(this.folder, `${name}.json`), JSON.stringify(job), { flush: false });
  }

  waiting(): Queued[] {
    const names = ifPresent(() => readdirSync(this.folder))?.filter((name) => !name.startsWith(".")) ?? [];
    return names.sort().map((name) => {
      const path = join(this.folder, name);
      const seen = fingerprint(path);
      const finish = (): void => {
        if (fingerprint(path) === seen) rmSync(path, { force: true, recursive: true });
      };
      return { job: jobIn(path), finish };
    });
  }
}
