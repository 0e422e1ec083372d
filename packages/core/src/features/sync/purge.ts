import { requireSynced } from "../../../../cli/src/dialogs/sync-output.ts";
import { reopenPurges } from "../../app/sync-purged.ts";
import { CprError } from "../../base/errors.ts";
import { newPurge } from "../../model/commits/purge.ts";
import { SPACES, type Space } from "../../model/spaces.ts";
import { project } from "../../workspace/context.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { loadState } from "./folder/state.ts";
import { readPurgeNote, undoneIn } from "./purge-note.ts";
import { planSessionPurge, planTextPurge, type SpacePurge, sessionLogsOf } from "./purge-plan.ts";
import { engines, type SpaceResult, syncAll } from "./wiring.ts";
import { syncDirOf } from "./wiring-state.ts";

export type PurgePlan = Map<Space, SpacePurge>;

/** Enough of a session's id to be sure that it is one. */
const MIN_ID = 8;

/** A space that never had the text is left out, so that a team's remote gets no trace of a private one. */
export async function planText({ use }: Workspace, texts: string[]): Promise<PurgePlan> {
  const plan: PurgePlan = new Map();
  for (const space of SPACES) {
    const own = await use(engines)[space].read((log) => planTextPurge(use(files), log, space, texts));
    if (own.found.length > 0) plan.set(space, own);
  }
  return plan;
}

/** `typed` is a session's id, the start of one, or the path of its log. */
export async function planSession({ use }: Workspace, typed: string): Promise<PurgePlan> {
  const logs: { space: Space; path: string; id: string | undefined }[] = [];
  for (const space of ["shared", "private"] as const) {
    const own = await use(engines)[space].read((log) => sessionLogsOf(use(files), log, space));
    for (const [path, id] of own) logs.push({ space, path, id });
  }
  const file = use(files).locate(typed);
  const named = logs.filter(
    ({ space, path, id }) =>
      id === typed ||
      (typed.length >= MIN_ID && id?.startsWith(typed)) ||
      (space === file?.space && path === file.path),
  );
  const [id, ...others] = new Set(named.map((log) => log.id));
  if (others.length > 0) throw new CprError(`${typed} is the start of several sessions' ids. Give more of it.`);
  const all = id ? logs.filter((log) => log.id === id) : named;
  const plan: PurgePlan = new Map();
  for (const space of new Set<Space>([...all.map((log) => log.space), ...(id ? (["private"] as const) : [])])) {
    const paths = all.flatMap((log) => (log.space === space ? log.path : []));
    plan.set(space, planSessionPurge(use(events), space, paths, id));
  }
  return plan;
}

export async function carryOutPurge(workspace: Workspace, plan: PurgePlan): Promise<SpaceResult[]> {
  const results: SpaceResult[] = [];
  for (const [space, request] of plan) {
    const purge = newPurge(request);
    await workspace
      .use(events)
      .add(space, { action: "purge", text: request.paths.length > 0 ? "a session" : "a text" });
    const own = await syncAll(workspace, { spaces: [space], purge });
    // A wrong key, for one, stops a sync before it changes anything.
    const isMade = loadState(syncDirOf(workspace, space)).purges.some(({ id }) => id === purge.id);
    if (!isMade) requireSynced(own, `It is still in the ${space} memory. Purge it again when this is mended.`);
    results.push(...own);
  }
  return results;
}

/** Goes over the earlier purges again: one may have been cut short or made offline, and copies turn up late. */
export async function finishPurges(workspace: Workspace): Promise<SpaceResult[]> {
  const spaces = SPACES.filter((space) => loadState(syncDirOf(workspace, space)).purges.length > 0);
  for (const space of spaces) reopenPurges(workspace, space);
  return spaces.length > 0 ? syncAll(workspace, { spaces }) : [];
}

/** What all purges so far have left undone. */
export function undonePurges({ use }: Workspace): string[] {
  return SPACES.flatMap((space) => undoneIn(readPurgeNote(use(project).stateDir, space)));
}
