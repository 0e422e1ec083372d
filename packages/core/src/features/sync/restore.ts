import { CprError } from "../../base/errors.ts";
import { shortId } from "../../model/commits/commit.ts";
import { hashOf } from "../../model/commits/hash.ts";
import { type FileRef, SPACES, type Space } from "../../model/spaces.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { planRestore, planUndo, type Restoration } from "./history/restore-plan.ts";
import { engines, type SpaceResult, syncAll } from "./wiring.ts";

export interface RestoreRequest {
  file?: FileRef;
  version?: string;
  at?: Date;
}

export type RestorePlan = Map<Space, Restoration[]>;

/** The commit to go back to in each space. The profile serves every project, so a time leaves it alone. */
async function commitsFor({ use }: Workspace, { file, version, at }: RestoreRequest): Promise<[Space, string][]> {
  const found: [Space, string][] = [];
  for (const space of file ? [file.space] : SPACES.filter((each) => version || each !== "user")) {
    const ids = await use(engines)[space].read((log) => (at ? [log.at(at) ?? []].flat() : log.named(version ?? "")));
    found.push(...ids.map((id): [Space, string] => [space, id]));
  }
  if (found.length === 0) {
    throw new CprError(`History has no version ${version ?? "from that time or before"}. \`cpr history\` lists them.`);
  }
  if (version && found.length > 1) {
    throw new CprError(`${version} could be ${found.map(([, id]) => shortId(id)).join(" or ")}. Give more of it.`);
  }
  return found;
}

export async function planRestoring(workspace: Workspace, request: RestoreRequest): Promise<RestorePlan> {
  const { use } = workspace;
  const { file, version, at } = request;
  const plan: RestorePlan = new Map();
  if (file && !version && !at) {
    const undo = await use(engines)[file.space].read((log) => planUndo(log, file.path, use(files).label(file)));
    return plan.set(file.space, undo);
  }
  for (const [space, id] of await commitsFor(workspace, request)) {
    const changes = await use(engines)[space].read((log) => planRestore(log, space, id, file?.path));
    if (changes.length > 0) plan.set(space, changes);
  }
  return plan;
}

/** Restoring is an edit like any other, so it can be undone in turn. It replaces only what history has. */
export async function carryOutRestoring(workspace: Workspace, plan: RestorePlan): Promise<SpaceResult[]> {
  const memory = workspace.get(files);
  const results: SpaceResult[] = [];
  for (const [space, changes] of plan) {
    await memory.locked(space, async () => {
      for (const { path, replaces } of changes) {
        const current = memory.read({ space, path });
        if (current === undefined || hashOf(current) === replaces) continue;
        const label = memory.label({ space, path });
        throw new CprError(`${label} has edits that history lacks, so it was not replaced. \`cpr sync\` says why.`);
      }
      for (const { path, text } of changes) if (text !== undefined) memory.write({ space, path }, text);
      const text = changes.map(({ path }) => path).join(", ");
      await workspace.get(events).add(space, { action: "restore", text });
    });
    const remove = changes.flatMap(({ path, text }) => (text === undefined ? path : []));
    const confirm = changes.map(({ path }) => path);
    results.push(...(await syncAll(workspace, { spaces: [space], confirm, ...(remove.length > 0 && { remove }) })));
  }
  return results;
}
