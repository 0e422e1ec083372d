import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { captureProject, captureSession } from "../../features/capture/wiring-capture.ts";
import { recallBuilder } from "../../features/recall/wiring-builder.ts";
import { refreshIndex } from "../../features/search/wiring.ts";
import { project, settings } from "../../workspace/context.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { Workspace } from "../../workspace/open.ts";
import { failures } from "../../workspace/state/failure-log.ts";
import type { Job } from "../../workspace/state/queue.ts";
import { marks } from "../../workspace/state/session-marks.ts";

const POLL_MS = 100;

/** A step that fails is logged, and the others still run. */
async function attempt({ use }: Workspace, during: string, step: () => unknown): Promise<void> {
  try {
    await step();
  } catch (error) {
    use(failures).add(during, error);
  }
}

export function runJob(workspace: Workspace, job: Job): Promise<void> {
  return attempt(workspace, "capture", async () => {
    if (job.type === "changed") return;
    const results = job.type === "capture" ? [await captureSession(workspace, job)] : await captureProject(workspace);
    for (const problem of results.flatMap((result) => result?.problems ?? []))
      workspace.get(failures).add("capture", problem);
  });
}

/** Brings what is derived from the files up to date, so that no hook or search has to. */
async function rebuild(workspace: Workspace): Promise<void> {
  await attempt(workspace, "recall", async () => {
    const builder = await recallBuilder(workspace);
    await builder.buildLive();
    await builder.buildPast();
  });
  await attempt(workspace, "listing sessions", () => workspace.get(sessionCatalog).warm());
  await attempt(workspace, "indexing", () => refreshIndex(workspace));
  await attempt(workspace, "clean-up", () => workspace.get(marks).sweep());
}

/** Waits until `sync.interval` has passed since the last background sync. False if a job came first. */
async function untilDue({ use }: Workspace, isIdle: () => boolean): Promise<boolean> {
  const mark = join(use(project).stateDir, "cache", "synced.json");
  const intervalMs = use(settings).sync.interval * 1000;
  // Either way round, in case the clock was set back.
  const remaining = intervalMs - Math.abs(Date.now() - (Number(readCache(mark)) || 0));
  for (const due = performance.now() + remaining; performance.now() < due; await sleep(POLL_MS)) {
    if (!isIdle()) return false;
  }
  writeCache(mark, Date.now());
  return true;
}

/** What follows every round of jobs. `isIdle` turns false when there is something more urgent than waiting. */
export async function upkeep(workspace: Workspace, isIdle: () => boolean): Promise<void> {
  await rebuild(workspace);
  if (!workspace.get(settings).sync.auto || !(await untilDue(workspace, isIdle))) return;
  // A remote that fails is no failure of a hook: the sync's own status has it.
  await attempt(workspace, "sync", async () => {
    const results = await (await import("../../features/sync/wiring.ts")).syncAll(workspace);
    if (results.some(({ pulled }) => pulled.length > 0)) await rebuild(workspace);
  });
}
