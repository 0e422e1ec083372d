import { readFileSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import { ifPresent } from "../../base/files/read.ts";
import { printable } from "../../base/wording.ts";
import { fixesFor, topicsFor, warningsFor } from "../../features/recall/match.ts";
import type { Reminder } from "../../features/recall/table.ts";
import { recallSources } from "../../features/recall/wiring.ts";
import type { Action, HookEvent } from "../../index.ts";
import { project } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/open.ts";
import { marks } from "../../workspace/state/session-marks.ts";

type RecallEvent = Extract<HookEvent, { type: "prompt" | "before-action" | "action-failed" }>;

const MOST = 2;

async function liveTable(workspace: Workspace): Promise<Buffer> {
  const sources = workspace.get(recallSources);
  const saved = ifPresent(() => readFileSync(sources.liveTable));
  if (saved?.indexOf(sources.stamp()) === 0) return saved;
  const { recallBuilder } = await import("../../features/recall/wiring-builder.ts");
  return (await recallBuilder(workspace)).buildLive();
}

function fromRoot({ use }: Workspace, { cwd }: HookEvent, action: Action): Action {
  const { file } = action;
  if (!file || !isAbsolute(file)) return action;
  // The client may spell the project's path through a symbolic link.
  const inside = [use(project).root, cwd].map((root) => relative(root, file)).find((path) => !path.startsWith(".."));
  return { file: inside };
}

async function matches(workspace: Workspace, event: RecallEvent): Promise<Reminder[]> {
  const live = await liveTable(workspace);
  if (event.type === "prompt") return topicsFor(live, event.text);
  const past = ifPresent(() => readFileSync(workspace.get(recallSources).pastTable));
  const tables = past ? [live, past] : [live];
  if (event.type === "before-action") return warningsFor(tables, fromRoot(workspace, event, event.action));
  return fixesFor(tables, event.action, event.error);
}

/** The best matches for this moment that the session has not heard yet. Usually there are none. */
export async function recall(workspace: Workspace, event: RecallEvent): Promise<string | undefined> {
  const found = (await matches(workspace, event)).filter(({ session }) => session !== event.sessionId);
  const best = [...new Set(found.map(({ text }) => text))].slice(0, MOST);
  const unheard = best.filter((text) => workspace.get(marks).first(event.sessionId, `${event.type} ${text}`));
  return unheard.length > 0 ? printable(unheard.map((text) => `cpr memory: ${text}`).join("\n")) : undefined;
}
