import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import { approval, environment, project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { failures } from "../../workspace/state/failure-log.ts";
import { type Job, JobQueue } from "../../workspace/state/queue.ts";
import { WorkerSlot } from "../../workspace/state/slot.ts";

/** Every chunk of the bundle lies beside the command. */
const COMMAND = join(import.meta.dirname, "cpr.cjs");

/** Starts cpr in a process that may outlive this one. */
export async function runDetached({ use }: Workspace, args: string[]): Promise<ChildProcess> {
  const { spawn } = await import("node:child_process");
  const place = { cwd: use(project).root, env: use(environment) };
  const child = spawn(process.execPath, [COMMAND, ...args], {
    ...place,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  child.unref();
  return child;
}

/** Starts the detached worker, unless one is running. */
async function startWorker(workspace: Workspace): Promise<void> {
  const slot = new WorkerSlot(workspace.get(project).stateDir);
  if (!slot.claim()) return;
  const worker = await runDetached(workspace, ["worker"]);
  worker.on("error", (error) => workspace.get(failures).add("starting the worker", error));
  if (worker.pid) slot.giveTo(worker.pid);
  else slot.release();
}

/** Leaves a job for the worker. */
export async function handOver(workspace: Workspace, job: Job): Promise<void> {
  new JobQueue(workspace.get(project).stateDir).add(job);
  await startWorker(workspace);
}

/** Has what this workspace wrote synced and indexed in the background. The write succeeded, so this never throws. */
export async function afterChanges(workspace: Workspace): Promise<void> {
  const { use } = workspace;
  if (use(files).changes === 0 || !use(settings).sync.auto || !use(approval).approved) return;
  use(files).changes = 0;
  await handOver(workspace, { type: "changed" }).catch((error) => use(failures).add("starting the worker", error));
}
