import { readFileSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import type { Lazy, Provider } from "../../base/container.ts";
import { lazy, provide } from "../../base/container.ts";
import { ifPresent } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import { printable } from "../../base/wording.ts";
import type { Action, HookEvent } from "../../ports/agent/hooks.ts";
import { project } from "../../workspace/context.ts";
import { marks, type SessionMarks } from "../../workspace/state/session-marks.ts";
import type { RecallBuilder } from "./builder.ts";
import { fixesFor, topicsFor, warningsFor } from "./match.ts";
import { type RecallSources, recallSources } from "./sources.ts";
import type { Reminder } from "./table.ts";

export type RecallEvent = Extract<HookEvent, { type: "prompt" | "before-action" | "action-failed" }>;

const MOST = 2;

/** Reminds a session of what bears on its prompt, its next action or its error. */
export class Recall {
  constructor(
    private readonly project: Project,
    private readonly sources: RecallSources,
    private readonly marks: SessionMarks,
    private readonly builder: Lazy<RecallBuilder>,
  ) {}

  /** The best matches for this moment that the session has not heard yet. Usually there are none. */
  async remind(event: RecallEvent): Promise<string | undefined> {
    const found = (await this.matches(event)).filter(({ session }) => session !== event.sessionId);
    const best = [...new Set(found.map(({ text }) => text))].slice(0, MOST);
    const unheard = best.filter((text) => this.marks.first(event.sessionId, `${event.type} ${text}`));
    return unheard.length > 0 ? printable(unheard.map((text) => `cpr memory: ${text}`).join("\n")) : undefined;
  }

  private async matches(event: RecallEvent): Promise<Reminder[]> {
    const { sources } = this;
    const saved = ifPresent(() => readFileSync(sources.liveTable));
    const live = saved?.indexOf(sources.stamp()) === 0 ? saved : await (await this.builder()).buildLive();
    if (event.type === "prompt") return topicsFor(live, event.text);
    const past = ifPresent(() => readFileSync(sources.pastTable));
    const tables = past ? [live, past] : [live];
    if (event.type === "before-action") return warningsFor(tables, this.fromRoot(event.cwd, event.action));
    return fixesFor(tables, event.action, event.error);
  }

  private fromRoot(cwd: string, action: Action): Action {
    const file = [action.file ?? []].flat().flatMap((given) => {
      if (!isAbsolute(given)) return given;
      // The client may spell the project's path through a symbolic link.
      return [this.project.root, cwd].map((root) => relative(root, given)).find((path) => !path.startsWith("..")) ?? [];
    });
    return { ...action, file };
  }
}

export const recall: Provider<Recall> = provide(Recall, [
  project,
  recallSources,
  marks,
  lazy(async () => (await import("./builder.ts")).recallBuilder),
]);
