import { rmSync } from "node:fs";
import { join } from "node:path";
import { CprError, isExpected, messageOf } from "../../base/errors.ts";
import { withLock } from "../../base/files/lock.ts";
import { inParallel } from "../../base/parallel.ts";
import type { Encoded } from "../../model/commits/codec.ts";
import { savedCredits } from "../../workspace/memory/credits.ts";
import type { Scan, SyncFolder } from "./folder/folder.ts";
import { emptyState, type FolderState, loadState, loadSummary, saveState } from "./folder/state.ts";
import { HistoryLog } from "./history/log.ts";
import { DamagedHistory } from "./history/store.ts";
import type { SyncOptions } from "./options.ts";
import { Preview } from "./preview.ts";
import { checkKey, keyProblems } from "./remote/key-check.ts";
import type { Listing, Remote } from "./remote/remote.ts";
import { emptyReport, type SyncReport } from "./report.ts";
import { dropStragglers, refuseLatecomers, takenWith } from "./rotation/latecomers.ts";
import { type Collaborators, SyncRun } from "./run.ts";

export interface Target {
  remote: Remote;
  /** The address in `.cprrc`, if this is the team's remote. */
  team?: string;
  /** Commits that have been downloaded from it already. */
  received?: Encoded[];
}

export interface Outcome {
  report: SyncReport;
  /** Why the remote could not be read or written. The report then covers what was done here. */
  failure?: unknown;
  /** The folder's state afterwards. */
  state: FolderState;
  /** Whether the folder has commits that the remote still lacks. */
  unsent?: boolean;
}

function isUnchanged(state: FolderState, scan: Scan): boolean {
  for (const { text } of scan.files.values()) if (text !== undefined) return false;
  const sameFiles = scan.files.size === state.bases.size;
  return sameFiles && scan.unreadable.length === 0 && scan.created.length === 0 && state.current;
}

function hasNewStats({ bases }: FolderState, scan: Scan): boolean {
  for (const [path, { stat }] of scan.files) if (stat !== bases.get(path)?.stat) return true;
  return false;
}

function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!isExpected(error)) throw error;
    return undefined;
  }
}

/** Syncs one folder with one key prefix on a remote. docs/sync-format.md has the invariants. */
export class SyncEngine {
  constructor(
    private readonly folder: SyncFolder,
    private readonly using: Collaborators,
  ) {}

  /** Only one sync of a space runs at a time. Commands that write to the space do not wait for it. */
  locked<T>(work: () => T | Promise<T>, waitMs?: number): Promise<T> {
    return withLock(`${this.folder.dir}.lock`, work, waitMs);
  }

  sync(target: Target, options: SyncOptions = {}): Promise<Outcome> {
    const work = async (): Promise<Outcome> => {
      try {
        return await this.withoutPlainCopies(target, options, await this.attempt(target, options));
      } catch (error) {
        if (!(error instanceof DamagedHistory) || options.dryRun) throw error;
        const { team, encrypted } = loadState(this.folder.dir);
        saveState(this.folder.dir, { ...emptyState(), team, encrypted });
        for (const name of ["commits", "bases"]) rmSync(join(this.folder.dir, name), { recursive: true, force: true });
        return this.attempt(target, options);
      }
    };
    return this.locked(work, options.waitMs);
  }

  /** For a folder that has never pulled. It throws only if the remote fails: the sync itself reports all else. */
  async preview(open: () => Remote): Promise<Preview | undefined> {
    const { heads, preview } = loadSummary(this.folder.dir);
    const remote = heads.length > 0 || preview ? undefined : unlessRefused(open);
    const listing = await remote?.list();
    const [head, ...others] = listing?.heads ?? [];
    const hasKey = listing?.keyId === (remote?.key?.id ?? null) && !listing.standing?.isReplaced;
    if (!remote || !head || others.length > 0 || !hasKey) return undefined;
    const found = new Preview(this.folder, this.using.schemas, head);
    await found.fetch(remote);
    return found;
  }

  /** Writes a preview's files, unless another sync is at work already. */
  async show(preview: Preview | undefined): Promise<void> {
    try {
      if (preview) await this.locked(() => preview.write(), 0);
    } catch (error) {
      if (!isExpected(error)) throw error;
    }
  }

  /** Reads the local history while no sync changes it. */
  read<T>(work: (log: HistoryLog) => T | Promise<T>): Promise<T> {
    return this.locked(() => work(new HistoryLog(this.folder.dir)));
  }

  /** From now on the folder may sync with its user's own remote. */
  leaveTeam(): Promise<void> {
    return this.locked(() => saveState(this.folder.dir, { ...loadState(this.folder.dir), team: undefined }));
  }

  private async attempt({ remote, team, received }: Target, options: SyncOptions): Promise<Outcome> {
    const { folder } = this;
    const state = loadState(folder.dir);
    folder.recover(state, options.dryRun);

    let listing: Listing;
    try {
      listing = await remote.list();
    } catch (failure) {
      return this.withoutRemote(state, team, options, failure);
    }
    const encrypting = options.encrypt && remote.key && listing.keyId === null;
    if (encrypting) return this.encrypt({ remote, team }, options);
    checkKey(remote, listing, state.encrypted === remote.name, team !== undefined);
    const problems = keyProblems(remote, listing, team !== undefined);

    const encrypted = remote.key && remote.name;
    const rotatedTo = listing.isRotated ? remote.key?.id : undefined;
    const sameHeads = listing.heads.join() === state.heads.join() && (listing.hasFormat || state.heads.length === 0);
    const asked = options.repair || options.deep || options.remove || options.purge || listing.wants.length > 0;
    const sameRemote = state.team === team && state.encrypted === encrypted && state.rotatedTo === rotatedTo;
    const quiet = sameHeads && !asked && !state.sweep && sameRemote;
    const { vetted } = state;
    const early = quiet && !state.preview ? await this.scan(state, team, options, []) : undefined;
    if (early && isUnchanged(state, early) && (folder.space !== "shared" || savedCredits(folder.dir))) {
      const learnt = vetted !== state.vetted || hasNewStats(state, early);
      if (learnt && !options.dryRun) saveState(folder.dir, { ...state, bases: early.files });
      return { report: { ...emptyReport(), conflicts: state.conflicts, problems }, state };
    }

    const run = new SyncRun(folder, state, this.using, options);
    run.report.problems.push(...problems);
    try {
      await run.fetch(remote, listing, received);
      if (options.confirm !== true) refuseLatecomers(remote, listing, run.history, state, this.using.identity);
      if (options.purge && !options.dryRun) await this.deleteStrays(remote, listing, run);
    } catch (failure) {
      if (failure instanceof DamagedHistory) throw failure;
      return this.withoutRemote(state, team, options, failure);
    }
    if (!run.mustWait || options.purge || options.remove) {
      run.dropStrayBases();
      const scan = early ?? (await this.scan(state, team, options, options.news ? run.arriving : undefined));
      const joining = team !== undefined && state.team !== team;
      const usable = listing.heads.filter((id) => !run.incomplete.has(id));
      Object.assign(state, { team, encrypted, rotatedTo, taken: encrypted && takenWith(usable, run.history, state) });
      await run.integrate(scan, joining);
    }
    const unsent = state.heads.some((id) => !listing.heads.includes(id));
    try {
      if (!options.pull) await run.push(remote, listing);
      if (listing.isRotated && (options.encrypt || options.repair) && !options.dryRun) {
        await dropStragglers(remote, listing, run.history.ancestors(state.heads));
      }
    } catch (failure) {
      if (failure instanceof DamagedHistory) throw failure;
      return { report: run.report, state, failure, unsent };
    }
    return { report: run.report, state, unsent: unsent && options.pull };
  }

  /** `arriving` has the paths that a pull is about to change, if it need do no more than that. */
  private async scan(
    state: FolderState,
    team: string | undefined,
    options: SyncOptions,
    arriving?: string[],
  ): Promise<Scan> {
    const { folder, using } = this;
    const isMember = state.team === team;
    const glance = options.news && isMember && arriving && (await folder.glance(state, using.schemas, arriving));
    if (glance) return glance;
    const scan = await folder.scan(state.bases);
    if (team === undefined || options.dryRun || (isMember && state.vetted && isUnchanged(state, scan))) return scan;
    state.vetted = isMember;
    return (await using.withdraw?.(isMember ? "known" : "new")) ? folder.scan(state.bases) : scan;
  }

  /** Edits still enter the local history, and missing files come back. */
  private async withoutRemote(
    state: FolderState,
    team: string | undefined,
    options: SyncOptions,
    failure: unknown,
  ): Promise<Outcome> {
    if (state.heads.length === 0 && !options.remove && !options.purge) return { report: emptyReport(), state, failure };
    const run = new SyncRun(this.folder, state, this.using, options);
    const before = state.heads.join();
    run.dropStrayBases();
    await run.integrate(await this.scan(state, team, options, run.arriving), false);
    return { report: run.report, state, failure, unsent: state.heads.join() !== before || undefined };
  }

  /** Uploads that were cut short are behind no head, so no purge would name them. Their owners still have them. */
  private async deleteStrays(remote: Remote, listing: Listing, { history, incomplete }: SyncRun): Promise<void> {
    const reached = history.ancestors(listing.heads.filter((id) => !incomplete.has(id)));
    await remote.deleteObjects([...(await remote.objects())].flatMap(([id, keys]) => (reached.has(id) ? [] : keys)));
  }

  /** Encrypting replaces each object, and a bucket's old versions and a sync client's copies still have it in plain. */
  private async withoutPlainCopies({ remote }: Target, options: SyncOptions, outcome: Outcome): Promise<Outcome> {
    const { plainCopies, ...state } = outcome.state;
    if (plainCopies !== remote.name || !options.encrypt || options.dryRun || outcome.failure) return outcome;
    try {
      await remote.eraseExcept(new Set());
    } catch (cause) {
      return { ...outcome, failure: new CprError(`Unencrypted copies may be left. ${messageOf(cause)}`) };
    }
    saveState(this.folder.dir, state);
    return { ...outcome, state };
  }

  /** Ids stay the same, so no folder's history changes. The format goes last: until then, running this again resumes. */
  private async encrypt({ remote, team }: Target, options: SyncOptions): Promise<Outcome> {
    const plain = remote.withKey(undefined);
    const pull = options.pull || (await remote.isPublic());
    const outcome = await this.attempt({ remote: plain, team }, { ...options, deep: true, pull });
    if (outcome.failure || options.dryRun) return outcome;
    saveState(this.folder.dir, { ...outcome.state, plainCopies: remote.name });
    await remote.batch(async () => {
      await inParallel(await plain.objects(), async ([id, keys]) => {
        const commit = (await plain.getCommit(id)) ?? (await remote.getCommit(id));
        await remote.deleteObjects(commit ? keys.filter((key) => !/-[\da-f]{32}(?:\.\d+)?$/.test(key)) : keys);
        if (commit) await remote.putCommit(id, commit.bytes);
      });
      await remote.putFormat();
    });
    return { ...(await this.attempt({ remote, team }, { ...options, repair: true })), report: outcome.report };
  }
}
