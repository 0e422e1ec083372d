import { CprError } from "../../base/errors.ts";
import type { Clock } from "../../base/time.ts";
import type { Encoded } from "../../model/commits/codec.ts";
import { type Purge, shortId, type Tree } from "../../model/commits/commit.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { conflictsIn } from "../../model/merge/conflicts.ts";
import type { Identity } from "../../workspace/config/identity.ts";
import type { Scan, SyncFolder } from "./folder/folder.ts";
import { type FindSecrets, filledLines } from "./folder/holds.ts";
import { Snapshotter } from "./folder/snapshot.ts";
import { type FolderState, saveState } from "./folder/state.ts";
import { inBatches, planUpdates } from "./folder/updates.ts";
import { arrivalsOf } from "./history/arrivals.ts";
import { Committer } from "./history/committer.ts";
import { Contents, isStorable } from "./history/contents.ts";
import { dropPurged } from "./history/drop.ts";
import { History } from "./history/history.ts";
import { Ledger } from "./history/ledger.ts";
import { changedPaths, Merger } from "./history/merger.ts";
import { CommitStore, DamagedHistory } from "./history/store.ts";
import { holdsWithdrawnText, seenByTeam } from "./history/withdrawn.ts";
import type { SyncOptions } from "./options.ts";
import { Fetcher } from "./remote/fetch.ts";
import { planPush, push } from "./remote/push.ts";
import type { Listing, Remote } from "./remote/remote.ts";
import { emptyReport, type Held, type SyncReport } from "./report.ts";

/** A sync of more files than this is a first pull or an import. Copying more than its L1 and L2 would double the folder. */
const MAX_SAVED_BASES = 50;

export interface Collaborators {
  schemas: SchemaRegistry;
  identity: Identity;
  clock: Clock;
  findSecrets: FindSecrets;
  /** Takes out of the shared files what a team is not to read. True if it changed any. */
  withdraw?(reader: "new" | "known"): Promise<boolean>;
}

/** The steps of one sync of one space, over its local history. */
export class SyncRun {
  readonly report: SyncReport = emptyReport();
  readonly history: History;
  /** The listed heads that cannot be used, each with the commits that it lacks. */
  readonly incomplete = new Map<string, string[]>();
  private readonly contents: Contents;
  private readonly committer: Committer;
  private theirs: string[] = [];
  private fetcher: Fetcher | undefined;
  /** The present text of each file that is held back. */
  private readonly heldTexts = new Map<string, string>();

  constructor(
    private readonly folder: SyncFolder,
    private readonly state: FolderState,
    private readonly using: Collaborators,
    private readonly options: SyncOptions,
  ) {
    this.history = new History(new CommitStore(folder.dir, options.dryRun ?? false));
    this.contents = new Contents(this.history, folder.dir, (path, hash) =>
      state.bases.get(path)?.hash === hash ? folder.read(path) : undefined,
    );
    this.committer = new Committer(this.history, this.contents, using.schemas, using.identity, using.clock);
    if (state.heads.some((id) => this.history.missingFor(id).length > 0)) throw new DamagedHistory();
  }

  /** `received` are commits that have been downloaded already. */
  async fetch(remote: Remote, listing: Listing, received: Encoded[] = []): Promise<void> {
    const { history, options } = this;
    const ours = history.ancestors(this.state.heads);
    const fetcher = new Fetcher(remote, history, options.onProgress);
    await history.batch(() => {
      for (const each of received) if (!history.has(each.id)) history.add(each);
      return fetcher.fetch(listing.heads.filter((id) => !ours.has(id)));
    });
    for (const id of listing.heads.filter((head) => !ours.has(head))) {
      const missing = history.missingFor(id);
      if (missing.length > 0 || !this.isSound(id)) this.incomplete.set(id, missing);
    }
    const covered = history.ancestors(listing.heads.filter((id) => !this.incomplete.has(id)));
    for (const id of this.incomplete.keys()) if (covered.has(id)) this.incomplete.delete(id);
    this.theirs = listing.heads.filter((id) => !this.incomplete.has(id));
    this.fetcher = fetcher;
    if (options.deep || options.repair)
      await history.batch(() => fetcher.fetchAll([...this.state.heads, ...this.theirs]));

    const outcome = options.repair
      ? "It was taken off the list; a machine that has it puts it back at its next sync."
      : "It is left until it arrives or a machine that has it syncs. `cpr sync --repair` stops waiting for it.";
    for (const id of this.incomplete.keys()) {
      this.report.problems.push(`Remote ${remote.name}: version ${shortId(id)} is incomplete or damaged. ${outcome}`);
    }
  }

  /** A folder with no base pulls first. Until it can, it cannot tell its own work from what others have deleted. */
  get mustWait(): boolean {
    return (
      this.state.heads.length === 0 && this.theirs.length === 0 && this.incomplete.size > 0 && !this.options.repair
    );
  }

  /** The paths that have changed on the remote, if taking them in is all that there is to do. */
  get arriving(): string[] | undefined {
    const { history, state } = this;
    const [tip, ...others] = history.tips([...state.heads, ...this.theirs]);
    if (!tip || others.length > 0 || history.purgesOf([tip]).length !== state.purges.length) return undefined;
    return state.heads[0] ? changedPaths(history.treeOf(state.heads[0]), history.treeOf(tip)) : undefined;
  }

  /** A base must be in history, and the remote may have lost the commit that a preview came from. */
  dropStrayBases(): void {
    const { preview, bases } = this.state;
    if (preview && !this.history.ancestors(this.theirs).has(preview)) bases.clear();
  }

  /** Merges what was fetched and the folder's edits, and updates the folder. `joining` keeps earlier history local. */
  async integrate(scan: Scan, joining: boolean): Promise<void> {
    const { history, committer, state, options } = this;
    const previewed = new Set(state.preview ? state.bases.keys() : []);
    const tips = history.tips([...state.heads, ...this.theirs]);
    const purges = [...history.purgesOf(tips), ...(options.purge ? [options.purge] : [])];
    const merger = new Merger(history, this.contents, this.using.schemas, async (ids) => this.fetcher?.fetch(ids));
    const merged = await merger.treeOf(tips);
    const settled = tips.every((id) => changedPaths(history.treeOf(id), merged).length === 0);
    let heads = settled ? tips : [await committer.commit("merge", tips, merged)];

    const before = history.retiredBy(state.preview ? [state.preview] : state.heads);
    const unbased = new Set(
      state.heads.length > 0
        ? state.unbased
        : [...scan.files.keys(), ...pathsOf(scan.unreadable)].filter((path) => !previewed.has(path)),
    );
    const { tree, held, fleeting } = await new Snapshotter(
      this.contents,
      this.using.schemas,
      this.using.findSecrets,
    ).take({
      scan,
      bases: state.bases,
      tree: merged,
      retired: history.retiredBy(heads),
      retiredBefore: (path) => (unbased.has(path) ? new Map() : before),
      purges,
      isConfirmed: (path) => options.confirm === true || (options.confirm || []).includes(path),
    });
    for (const { path, kind } of held) {
      const text = scan.files.get(path)?.text;
      if (text !== undefined && kind !== "leftover") this.heldTexts.set(path, text);
    }
    if (joining && state.heads.length > 0) this.refuseOutdated(scan, held);
    const edited = changedPaths(merged, tree).length > 0 || fleeting.size > 0;
    if (edited) heads = [await committer.commit("edit", heads, tree, fleeting)];
    if (options.remove) heads = await this.removeFiles(heads, options.remove, held);

    const publishable = this.publishable(tips, purges, joining ? [] : this.sendable(history.treeOf(heads[0])));
    // A removal first records the file's last edits, so that it can be undone. They are not for the team.
    const removesUnsent = state.team && options.remove?.some((path) => tree.get(path) !== merged.get(path));
    const sealed = options.purge || removesUnsent || tips.some((id) => !publishable.has(id));
    const ledger = await this.ledgerAt(heads);
    if (sealed || (edited && committer.isCutDue(heads))) {
      const credits = ledger?.forCut(history.treeOf(heads[0]), purges);
      heads = [await committer.cut(heads, purges, sealed ? publishable : history.ancestors(heads), credits)];
    }
    // Before the files change, so that no reader sees a teammate's text under another name.
    if (!options.dryRun) ledger?.save(purges);

    const known = history.ancestors(state.heads);
    const arrived = history.headers([...history.ancestors(this.theirs)].filter((id) => !known.has(id)));
    state.sweep ||= purges.length > 0 && (Boolean(sealed) || purges.length !== state.purges.length);
    Object.assign(state, {
      heads,
      purges,
      preview: undefined,
      unbased: pathsOf(held).filter((path) => unbased.has(path)),
    });
    await this.updateFolder(scan, held, history.treeOf(heads[0]), purges);
    this.report.pulled = [...new Set([...previewed, ...this.report.pulled])].sort();
    this.report.arrivals = arrivalsOf(arrived, this.report.pulled);
  }

  async push(remote: Remote, listing: Listing): Promise<void> {
    const { history, state, options } = this;
    if (state.team) this.refuseWithdrawn();
    const { onProgress = () => {}, repair = false } = options;
    const input = { heads: state.heads, listing, incomplete: this.incomplete, sweep: state.sweep, repair };
    const plan = await planPush(remote, history, input, onProgress);
    const sent = history.headers(plan.commits).filter(({ kind }) => kind !== "merge");
    this.report.pushed = [...new Set(sent.flatMap(({ changes }) => pathsOf(changes)))].sort();
    this.report.uploaded = plan.commits.length;
    if (options.dryRun) return;
    await push(remote, history, plan, onProgress);
    if (!state.sweep) return;
    state.sweep = false;
    saveState(this.folder.dir, state);
  }

  /** Only the shared space has more than one author. */
  private async ledgerAt(heads: string[]): Promise<Ledger | undefined> {
    if (this.folder.space !== "shared") return undefined;
    const ledger = new Ledger(
      this.folder.dir,
      this.history,
      this.contents,
      this.using.schemas,
      Boolean(this.state.preview),
    );
    await ledger.takeIn(heads, this.options.deep || this.options.repair ? [] : this.state.heads);
    return ledger;
  }

  /** Whether every text that a head would bring in can be rebuilt and has the hash that it claims. */
  private isSound(id: string): boolean {
    const { history } = this;
    const own = history.treeOf(this.state.heads[0]);
    const tree = history.treeOf(id);
    const sound = changedPaths(own, tree).every((path) => {
      const hash = tree.get(path);
      return hash === undefined || isStorable(this.contents.find(hash));
    });
    if (!sound) history.remove([id]);
    return sound;
  }

  /** The commits that may go to the remote as they are: those that know of every purge and build on nothing withheld. */
  private publishable(tips: string[], purges: Purge[], own: string[]): Set<string> {
    const { history } = this;
    const gone = history.goneBehind(tips);
    const isCurrent = (id: string): boolean =>
      history.purgesOf([id]).length === purges.length && ![...history.closure([id])].some((each) => gone.has(each));
    return history.ancestors([...this.theirs, ...own].filter(isCurrent));
  }

  /** The heads of the folder's own history. What was recorded offline and deleted since is not for the team. */
  private sendable(tree: Tree): string[] {
    const { history, contents } = this;
    const { heads, team } = this.state;
    if (!team || !this.fetcher || this.options.pull) return heads;
    const seen = this.seen();
    if (!holdsWithdrawnText(history, contents, { heads, seen, tree })) return heads;
    return history.tips([...history.ancestors(heads)].filter((id) => seen.has(id)));
  }

  private seen(): Set<string> {
    return seenByTeam(this.history, this.state.heads, [...this.theirs, ...this.incomplete.keys()], this.using.identity);
  }

  /** No cut can leave out a line that was taken from a held file, as history does not have that edit. */
  private refuseWithdrawn(): void {
    const { history, contents, state } = this;
    for (const [path, text] of this.heldTexts) {
      const tree = new Map([[path, contents.put(text)]]);
      if (!holdsWithdrawnText(history, contents, { heads: state.heads, seen: this.seen(), tree }, path)) continue;
      throw new CprError(
        `Nothing is sent while ${path} is held back, as the team would get lines that you took out of it.`,
      );
    }
  }

  /** A file that is held back would be published as it last synced, with whatever has been deleted from it since. */
  private refuseOutdated(scan: Scan, held: Held[]): void {
    for (const { path, kind, reason } of held) {
      const base = this.state.bases.get(path);
      if (!base || kind === "leftover") continue;
      const kept = new Set(filledLines(scan.files.get(path)?.text ?? ""));
      if (filledLines(this.contents.find(base.hash) ?? "").every((line) => kept.has(line))) continue;
      throw new CprError(`Nothing was published, as the team would get an earlier version of ${path}. ${reason}`);
    }
  }

  private async removeFiles(heads: string[], paths: string[], held: Held[]): Promise<string[]> {
    const tree = new Map(this.history.treeOf(heads[0]));
    const unsaved = held.find(({ path }) => paths.includes(path));
    if (unsaved) {
      throw new CprError(`${unsaved.path} was not deleted, as it could not be restored afterwards. ${unsaved.reason}`);
    }
    return paths.filter((path) => tree.delete(path)).length > 0
      ? [await this.committer.commit("edit", heads, tree)]
      : heads;
  }

  private async updateFolder(scan: Scan, held: Held[], tree: Tree, purges: Purge[]): Promise<void> {
    const { contents, folder, state, report } = this;
    const { schemas } = this.using;
    const plan = planUpdates({ space: folder.space, scan, bases: state.bases, held, tree, purges }, contents);
    const touched = new Set(pathsOf(plan.updates));
    for (const [path, { text }] of scan.files) if (text !== undefined) touched.add(path);
    const isConflicted = (path: string): boolean =>
      conflictsIn(schemas.forPath(path), contents.get(tree.get(path)) ?? "").length > 0;
    state.conflicts = [...new Set([...state.conflicts, ...touched])].filter(isConflicted).sort();
    state.bases = plan.bases;
    state.current = held.length === 0;
    state.vetted &&= plan.updates.length === 0 && state.current;

    let skipped: Held[] = [];
    if (!this.options.dryRun) {
      // A base that is not the newest text may be in no commit, or in one that a purge is about to drop.
      for (const [path, { hash }] of plan.bases) if (hash !== tree.get(path)) contents.save(hash);
      for (const { path, base } of plan.updates) if (base && base !== tree.get(path)) contents.save(base);
      skipped = await folder.apply(state, inBatches(plan.updates, schemas), scan);
      dropPurged(this.history, state.heads);
      contents.dropSavedExcept(state.bases.values());
      const likely = [...touched].filter((path) => touched.size <= MAX_SAVED_BASES || schemas.isBriefed(path));
      for (const { hash } of likely.slice(0, MAX_SAVED_BASES).flatMap((path) => state.bases.get(path) ?? []))
        contents.save(hash);
    }
    const left = new Set(pathsOf(skipped));
    report.held = [...held, ...skipped];
    report.pulled = pathsOf(plan.updates).filter((path) => !left.has(path));
    report.restored = plan.restored.filter((path) => !left.has(path));
    report.conflicts = state.conflicts;
    for (const path of plan.refused) {
      report.problems.push(
        `History names ${JSON.stringify(path.slice(0, 100))}, which is not a safe path. It was not written.`,
      );
    }
  }
}

function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}
