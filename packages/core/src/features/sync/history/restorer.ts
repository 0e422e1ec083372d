import { CprError } from "../../../base/errors.ts";
import { shortId } from "../../../model/commits/commit.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import { redact } from "../../../model/secrets/redact.ts";
import { type FileRef, SPACES, type Space } from "../../../model/spaces.ts";
import type { EventLog } from "../../../workspace/memory/event-log.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { Engines } from "../engines.ts";
import type { SpaceResult } from "../report.ts";
import type { Sync, SyncAllOptions } from "../sync.ts";
import { planRestore, planUndo, type Restoration } from "./restore-plan.ts";

export interface RestoreRequest {
  file?: FileRef;
  version?: string;
  at?: Date;
}

export type RestorePlan = Map<Space, Restoration[]>;

/** The sync that comes first. What is about to be replaced goes into history, even an edit that was held back. */
export function syncBeforeRestoring({ file, version, at }: RestoreRequest): SyncAllOptions {
  return { spaces: file && [file.space], deep: true, confirm: file ? [file.path] : Boolean(version || at) };
}

export class Restorer {
  constructor(
    private readonly files: MemoryFiles,
    private readonly events: EventLog,
    private readonly engines: Engines,
    private readonly sync: Sync,
  ) {}

  /** If that sync brought back what was asked for, the plan is empty and `changes` names those files. */
  async plan(
    request: RestoreRequest,
    synced: SpaceResult[],
  ): Promise<{ plan: RestorePlan; changes: { path: string; deleted: boolean }[] }> {
    const { file, version, at } = request;
    const label = file && this.files.label(file);
    const returned = synced.flatMap(({ pulled, restored }) => (file ? restored : pulled));
    if (!version && !at && (!label || returned.includes(label))) {
      return { plan: new Map(), changes: (label ? [label] : returned).map((path) => ({ path, deleted: false })) };
    }
    const plan = await this.fromHistory(request);
    const changes = [...plan].flatMap(([space, own]) =>
      own.map(({ path, text }) => ({ path: this.files.label({ space, path }), deleted: text === undefined })),
    );
    return { plan, changes };
  }

  private async fromHistory(request: RestoreRequest): Promise<RestorePlan> {
    const { file, version, at } = request;
    const plan: RestorePlan = new Map();
    if (file && !version && !at) {
      const undo = await this.engines[file.space].read((log) => planUndo(log, file.path, this.files.label(file)));
      return plan.set(file.space, undo);
    }
    for (const [space, id] of await this.commitsFor(request)) {
      const changes = await this.engines[space].read((log) => planRestore(log, space, id, file?.path));
      if (changes.length > 0) plan.set(space, changes);
    }
    return plan;
  }

  /** Restoring is an edit like any other, so it can be undone in turn. It replaces only what history has. */
  async carryOut(plan: RestorePlan): Promise<SpaceResult[]> {
    const results: SpaceResult[] = [];
    for (const [space, changes] of plan) {
      await this.files.locked(space, async () => {
        for (const { path, replaces } of changes) {
          const current = this.files.read({ space, path });
          if (current === undefined || hashOf(current) === replaces) continue;
          const label = this.files.label({ space, path });
          throw new CprError(`${label} has edits that history lacks, so it was not replaced. \`cpr sync\` says why.`);
        }
        for (const { path, text } of changes) if (text !== undefined) this.files.write({ space, path }, text);
        const text = changes.map(({ path }) => path).join(", ");
        await this.events.add(space, { action: "restore", text: await redact(text) });
      });
      const remove = changes.flatMap(({ path, text }) => (text === undefined ? path : []));
      const confirm = changes.map(({ path }) => path);
      results.push(...(await this.sync.all({ spaces: [space], confirm, ...(remove.length > 0 && { remove }) })));
    }
    return results;
  }

  /** The commit to go back to in each space. The profile serves every project, so a time leaves it alone. */
  private async commitsFor({ file, version, at }: RestoreRequest): Promise<[Space, string][]> {
    const found: [Space, string][] = [];
    for (const space of file ? [file.space] : SPACES.filter((each) => version || each !== "user")) {
      const ids = await this.engines[space].read((log) => (at ? [log.at(at) ?? []].flat() : log.named(version ?? "")));
      found.push(...ids.map((id): [Space, string] => [space, id]));
    }
    if (found.length === 0) {
      throw new CprError(
        `History has no version ${version ?? "from that time or before"}. \`cpr history\` lists them.`,
      );
    }
    if (version && found.length > 1) {
      throw new CprError(`${version} could be ${found.map(([, id]) => shortId(id)).join(" or ")}. Give more of it.`);
    }
    return found;
  }
}
