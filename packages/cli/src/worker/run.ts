import { setTimeout as sleep } from "node:timers/promises";
import { afterUpgrade } from "@cpr-memory/core/app/upgrade";
import { worker } from "@cpr-memory/core/app/worker";
import { findProject } from "@cpr-memory/core/kit";
import {
  approval,
  background,
  FailureLog,
  JobQueue,
  unattended,
  WORKER_LIFETIME_MS,
  WorkerSlot,
} from "@cpr-memory/core/workspace";
import { open } from "../built-in-plugins.ts";

/** The client writes a turn to its transcript a moment after the hook. A burst of hooks also becomes one round. */
const SETTLE_MS = 450;

/** One pass over the queue. Settings and approval are read anew, since they may have changed. False means stop. */
async function round(queue: JobQueue, slot: WorkerSlot): Promise<boolean> {
  const waiting = queue.waiting();
  await sleep(SETTLE_MS);
  // The memory folder may have been deleted, and must not come back by itself.
  if (!slot.isHeld()) return false;
  const workspace = await open(".", unattended(process.env));
  if (!workspace.get(approval).approved) return false;
  for (const { job, finish } of waiting) {
    await workspace.get(worker).run(job);
    finish();
  }
  await workspace.get(afterUpgrade)();
  await workspace.get(worker).upkeep(() => slot.isHeld() && queue.waiting().length === 0);
  return true;
}

/** The detached worker, started with the slot already claimed for it. It ends when its queue is empty. */
export async function runWorker(): Promise<void> {
  const { stateDir } = findProject(".");
  const queue = new JobQueue(stateDir);
  const slot = new WorkerSlot(stateDir);
  const end = (): never => {
    slot.release();
    process.exit(0);
  };
  setTimeout(end, WORKER_LIFETIME_MS);
  const fail = (error: unknown): never => {
    new FailureLog(stateDir, () => new Date()).add("the worker", error);
    return end();
  };
  process.on("uncaughtException", fail);
  const isOld = (): boolean => performance.now() > WORKER_LIFETIME_MS / 2;
  do {
    while (queue.waiting().length > 0 && !isOld()) if (!(await round(queue, slot).catch(fail))) end();
    slot.release();
    // Long work, such as a large index, goes on in a new worker and is not cut off with this one.
    if (isOld() && queue.waiting().length > 0) {
      await (await open(".", unattended(process.env))).get(background).handOver({ type: "changed" });
      break;
    }
    // A hook may have added a job just before the slot was free, and so started nobody.
  } while (queue.waiting().length > 0 && slot.claim(process.pid));
  process.exit(0);
}
