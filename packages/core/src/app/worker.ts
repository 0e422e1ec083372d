import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Lazy, lazy, type Provider, provide } from "../base/container.ts";
import { readCache } from "../base/files/read.ts";
import { writeCache } from "../base/files/write.ts";
import { type Briefer, newBriefer } from "../features/brief/briefer.ts";
import { type Capture, capture } from "../features/capture/capture.ts";
import { type RecallBuilder, recallBuilder } from "../features/recall/builder.ts";
import { type KnownBuilder, knownBuilder } from "../features/recall/known-builder.ts";
import { type MemorySearch, memorySearch } from "../features/search/memory-search.ts";
import type { Sync } from "../features/sync/sync.ts";
import { type Imports, imports } from "../features/transfer/imports.ts";
import type { Settings } from "../model/settings.ts";
import { settings, stateDir } from "../workspace/context.ts";
import { type Lessons, lessons } from "../workspace/memory/lessons.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";
import type { Job } from "../workspace/state/queue.ts";
import { marks, type SessionMarks } from "../workspace/state/session-marks.ts";

const POLL_MS = 100;

/** What the detached worker does. A step that fails is logged, and the others still run. */
export class Worker {
  constructor(
    private readonly settings: Settings,
    private readonly stateDir: string,
    private readonly capture: Capture,
    private readonly reminders: RecallBuilder,
    private readonly known: KnownBuilder,
    private readonly catalog: SessionCatalog,
    private readonly marks: SessionMarks,
    private readonly failures: FailureLog,
    private readonly lessons: Lessons,
    private readonly search: MemorySearch,
    private readonly imports: Imports,
    private readonly newBriefer: () => Briefer,
    private readonly sync: Lazy<Sync>,
  ) {}

  run(job: Job): Promise<void> {
    return this.attempt("capture", async () => {
      if (job.type === "changed") return;
      const results = job.type === "capture" ? [await this.capture.session(job)] : await this.capture.project();
      for (const problem of results.flatMap((result) => result?.problems ?? [])) this.failures.add("capture", problem);
    });
  }

  /** What follows every round of jobs. `isIdle` turns false when there is something more urgent than waiting. */
  async upkeep(isIdle: () => boolean): Promise<void> {
    await this.attempt("importing the agents' own notes", () => this.imports.follow());
    await this.rebuild();
    if (!this.settings.sync.auto || !(await this.untilDue(isIdle))) return;
    // A remote that fails is no failure of a hook: the sync's own status has it.
    await this.attempt("sync", async () => {
      const results = await (await this.sync()).all();
      if (results.some(({ pulled }) => pulled.length > 0)) await this.rebuild();
    });
  }

  /** Brings what is derived from the files up to date, so that no hook or search has to. */
  private async rebuild(): Promise<void> {
    await this.attempt("lessons", async () => {
      await this.capture.earlierLessons();
      await this.lessons.refresh();
    });
    await this.attempt("recall", async () => {
      await this.reminders.buildLive();
      await this.reminders.buildPast();
      await this.known.buildAll();
    });
    await this.attempt("listing sessions", () => this.catalog.warm());
    await this.attempt("reading ahead", () => this.newBriefer().readAhead(this.settings.resume.sessions));
    await this.attempt("indexing", () => this.search.refresh());
    await this.attempt("clean-up", () => this.marks.sweep());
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

  private async attempt(during: string, step: () => unknown): Promise<void> {
    try {
      await step();
    } catch (error) {
      this.failures.add(during, error);
    }
  }
}

export const worker: Provider<Worker> = provide(Worker, [
  settings,
  stateDir,
  capture,
  recallBuilder,
  knownBuilder,
  sessionCatalog,
  marks,
  failures,
  lessons,
  memorySearch,
  imports,
  newBriefer,
  lazy(async () => (await import("./sync.ts")).sync),
]);
