import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../base/container.ts";
import { ifPresent } from "../base/files/read.ts";
import { type Route, type Routes, routes } from "../features/sync/routes.ts";
import { readStatus, type SyncStatus, syncDirOf } from "../features/sync/status/last-sync.ts";
import type { Settings } from "../model/settings.ts";
import { SPACES } from "../model/spaces.ts";
import { settings } from "../workspace/context.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type Background, background } from "../workspace/state/background.ts";

/** `under way` had not ended by the deadline. */
export type PullState = "current" | "under way" | "behind";

/** The pull at a session's start. */
export class SessionPull {
  constructor(
    private readonly settings: Settings,
    private readonly files: MemoryFiles,
    private readonly routes: Routes,
    private readonly background: Background,
  ) {}

  /**
   * Pulls, and resolves within the deadline to how things stand. The pull runs in a process of its own,
   * which is left to finish if the deadline passes, so nothing keeps the caller alive or is cut off half-way.
   */
  async within(deadlineMs: number): Promise<PullState> {
    const routes = this.routes.orProblem();
    if (typeof routes === "string") return "behind";
    const active = routes.filter(({ paused }) => !paused);
    const paused = active.length < routes.length;
    if (active.every((route) => this.isCurrent(route, readStatus(syncDirOf(this.files, route.space)))))
      return paused ? "behind" : "current";

    const started = performance.now();
    const child = await this.background.run(["sync", "--news"]);
    const state = await new Promise<PullState>((resolve) => {
      const timer = setTimeout(resolve, deadlineMs - (performance.now() - started), "under way");
      const finish = (code: unknown): void => {
        clearTimeout(timer);
        resolve(code === 0 ? "current" : "behind");
      };
      child.on("exit", finish).on("error", finish);
    });
    const isPartial = SPACES.some((space) => readStatus(syncDirOf(this.files, space)).problems.length > 0);
    return state === "current" && isPartial ? "behind" : state;
  }

  /** Only the default store is looked at from here: any other folder may be on a drive that hangs. */
  private isCurrent(route: Route, status: SyncStatus): boolean {
    const sameProject = route.space === "user" || status.project === this.settings.project;
    if (route.source !== "default" || status.remote !== route.name || !sameProject || status.lastError) return false;
    const names = ifPresent(() => readdirSync(join(route.name, status.prefix ?? "", "heads"))) ?? [];
    return names.every((name) => name.startsWith(".") || status.heads.includes(name));
  }
}

export const sessionPull: Provider<SessionPull> = provide(SessionPull, [settings, files, routes, background]);
