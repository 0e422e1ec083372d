import { CprError } from "../../../base/errors.ts";
import { publicAddress } from "../../../base/places/address.ts";
import type { Home } from "../../../base/places/home.ts";
import { newPurge } from "../../../model/commits/purge.ts";
import { redact } from "../../../model/secrets/redact.ts";
import { SPACES, type Space } from "../../../model/spaces.ts";
import type { EventLog } from "../../../workspace/memory/event-log.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { Engines } from "../engines.ts";
import { loadState } from "../folder/state.ts";
import { updateKnownRemotes } from "../remote/known.ts";
import { requireSynced, type SpaceResult } from "../report.ts";
import { syncDirOf } from "../status/last-sync.ts";
import type { Sync } from "../sync.ts";
import { placeOf, readPurgeNote, undoneIn, writePurgeNote } from "./note.ts";
import { planSessionPurge, planTextPurge, type SpacePurge, sessionLogsOf } from "./plan.ts";

export type PurgePlan = Map<Space, SpacePurge>;

/** Enough of a session's id to be sure that it is one. */
const MIN_ID = 8;

/** Removes a text or a session from the files and their history, for good. */
export class Purger {
  constructor(
    private readonly stateDir: string,
    private readonly home: Home,
    private readonly files: MemoryFiles,
    private readonly events: EventLog,
    private readonly engines: Engines,
    private readonly sync: Sync,
  ) {}

  /** A space that never had the text is left out, so that a team's remote gets no trace of a private one. */
  async planText(texts: string[]): Promise<PurgePlan> {
    const plan: PurgePlan = new Map();
    for (const space of SPACES) {
      const own = await this.engines[space].read((log) => planTextPurge(this.files, log, space, texts));
      if (own.found.length > 0) plan.set(space, own);
    }
    return plan;
  }

  /** `typed` is a session's id, the start of one, or the path of its log. */
  async planSession(typed: string): Promise<PurgePlan> {
    const logs: { space: Space; path: string; id: string | undefined }[] = [];
    for (const space of ["shared", "private"] as const) {
      const own = await this.engines[space].read((log) => sessionLogsOf(this.files, log, space));
      for (const [path, id] of own) logs.push({ space, path, id });
    }
    const file = this.files.locate(typed);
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
      plan.set(space, planSessionPurge(this.events, space, paths, id));
    }
    return plan;
  }

  async carryOut(plan: PurgePlan): Promise<SpaceResult[]> {
    const results: SpaceResult[] = [];
    for (const [space, request] of plan) {
      const purge = newPurge(request);
      await this.events.add(space, {
        action: "purge",
        text: await redact(request.paths.length > 0 ? "a session" : "a text"),
      });
      const own = await this.sync.all({ spaces: [space], purge });
      // A wrong key, for one, stops a sync before it changes anything.
      const isMade = loadState(syncDirOf(this.files, space)).purges.some(({ id }) => id === purge.id);
      if (!isMade) requireSynced(own, `It is still in the ${space} memory. Purge it again when this is mended.`);
      results.push(...own);
    }
    return results;
  }

  /** Goes over the earlier purges again: one may have been cut short or made offline, and copies turn up late. */
  async finish(): Promise<SpaceResult[]> {
    const spaces = SPACES.filter((space) => loadState(syncDirOf(this.files, space)).purges.length > 0);
    for (const space of spaces) {
      const { ids, left } = readPurgeNote(this.stateDir, space);
      writePurgeNote(this.stateDir, space, { ids, done: [], left });
    }
    return spaces.length > 0 ? this.sync.all({ spaces }) : [];
  }

  /** What all purges so far have left undone. */
  undone(): string[] {
    return SPACES.flatMap((space) => undoneIn(readPurgeNote(this.stateDir, space)));
  }

  /** Stops retrying what is left undone, and forgets the former remotes among it. Returns what that was. */
  async giveUp(): Promise<string[]> {
    const { stateDir } = this;
    const reasons: string[] = [];
    for (const space of SPACES) {
      const note = readPurgeNote(stateDir, space);
      const places = Object.keys(note.left);
      if (places.length === 0) continue;
      reasons.push(...Object.values(note.left).flat());
      writePurgeNote(stateDir, space, { ...note, done: [...note.done, ...places], left: {} });
      await updateKnownRemotes(this.home, "former", (all) =>
        all.filter((href) => !places.includes(placeOf({ name: publicAddress(new URL(href)) }))),
      );
    }
    return reasons;
  }
}
