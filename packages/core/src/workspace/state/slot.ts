import { readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { writeInPlace } from "../../base/files/privacy.ts";
import { ifPresent, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";

/** A worker ends itself after this long, whatever it is doing. All of its work can be resumed. */
export const WORKER_LIFETIME_MS: number = 10 * 60_000;

/** How long a slot may be claimed without naming its process. */
const STARTING_MS = 5000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A pid means nothing outside the namespace that gave it. */
function pidNamespace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    return "";
  }
}

/** The right to be this project's one worker. A hook claims it, so a burst of hooks starts one process. */
export class WorkerSlot {
  private readonly path: string;
  private readonly namespace: string;

  constructor(stateDir: string) {
    this.path = join(stateDir, "worker.pid");
    this.namespace = join(stateDir, "cache", "worker-namespace.json");
  }

  /** Without a `pid`, `giveTo` has to follow. */
  claim(pid?: number): boolean {
    if (this.isAbandoned()) rmSync(this.path, { force: true, recursive: true });
    try {
      writeInPlace(this.path, String(pid ?? ""), "wx");
      if (readCache(this.namespace) !== pidNamespace()) writeCache(this.namespace, pidNamespace());
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  }

  giveTo(pid: number): void {
    ifPresent(() => writeFileSync(this.path, String(pid), { flag: "r+" }));
  }

  isHeld(): boolean {
    return statSync(this.path, { throwIfNoEntry: false }) !== undefined;
  }

  release(): void {
    rmSync(this.path, { force: true });
  }

  private isAbandoned(): boolean {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (!stats) return false;
    // Either way round, in case the clock was set back. A pid this old may belong to another program by now.
    const age = Math.abs(Date.now() - stats.mtimeMs);
    if (!stats.isFile() || age > WORKER_LIFETIME_MS + STARTING_MS) return true;
    const pid = Number(ifPresent(() => readFileSync(this.path, "utf8")));
    if (!Number.isInteger(pid) || pid <= 0) return stats.size > 0 || age > STARTING_MS;
    return (readCache(this.namespace) ?? pidNamespace()) !== pidNamespace() || !isRunning(pid);
  }
}
