import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { removeLeftovers } from "../../../base/files/write.ts";
import { publicAddress } from "../../../base/places/address.ts";
import { isGit } from "../../../base/places/git-address.ts";
import { gitCaches, type Home } from "../../../base/places/home.ts";
import type { Purge } from "../../../model/commits/commit.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { FailureLog } from "../../../workspace/state/failure-log.ts";
import { readyFolder } from "../../../workspace/state/ready-folder.ts";
import type { Engines } from "../engines.ts";
import type { FolderState } from "../folder/state.ts";
import { knownRemotes } from "../remote/known.ts";
import type { Remotes } from "../remote/remotes.ts";
import { defaultStore, ownAddress, type Route, type Routes } from "../routes.ts";
import { statusFile, syncDirOf } from "../status/last-sync.ts";
import { clearFiles } from "./files.ts";
import { type PurgeNote, placeOf, readPurgeNote, undoneIn, writePurgeNote } from "./note.ts";
import { clearFormer, clearPresent } from "./remotes.ts";

const FILES = "files";

/** What other features have to do about a purge. */
export interface Elsewhere {
  /** Keeps it from being captured again. Called under the private space's lock. */
  forget(purges: Purge[]): void;
  dropIndex(): Promise<void>;
}

/** Clears the places that a sync itself does not reach. */
export class PurgeFinisher {
  constructor(
    private readonly stateDir: string,
    private readonly home: Home,
    private readonly files: MemoryFiles,
    private readonly failures: FailureLog,
    private readonly routes: Routes,
    private readonly remotes: Remotes,
    private readonly engines: Engines,
    private readonly elsewhere: Elsewhere,
  ) {}

  /**
   * Finishes each purge in each project, whichever machine it came from. A place that cannot be cleared is tried again
   * after every sync. Returns what is left undone.
   */
  async afterSync(
    route: Route,
    { purges, sweep }: FolderState,
    sync: { failed: boolean; pull: boolean },
  ): Promise<string[]> {
    const { stateDir } = this;
    const ids = purges.map(({ id }) => id).sort();
    const saved = readPurgeNote(stateDir, route.space);
    const isNew = saved.ids !== ids.join();
    if (isNew) await this.dropDerived(route, purges);
    const note: PurgeNote = isNew ? { ids: ids.join(), done: [], left: {} } : { ...structuredClone(saved), left: {} };
    /** `clear` gives undefined if it cannot be tried now. */
    const visit = async (place: string, clear: () => Promise<string[] | undefined>): Promise<void> => {
      if (note.done.includes(place)) return;
      const reasons = (await clear()) ?? saved.left[place];
      if (reasons?.length) note.left[place] = reasons;
      else if (reasons) note.done.push(place);
    };

    await visit(FILES, async () => {
      const left = await clearFiles(this.files, route.space, purges, note.files);
      note.files = [...left.keys()];
      return [...left.values()];
    });
    await visit(placeOf(route), async () => {
      if (sync.pull) return undefined;
      if (sync.failed) return sweep ? [`It has not reached ${route.name} yet.`] : undefined;
      return this.clearRemote(route, clearPresent);
    });
    for (const former of this.formerRoutes(route)) {
      await visit(placeOf(former), async () => (sync.pull ? undefined : this.clearRemote(former, clearFormer)));
    }
    if (!isDeepStrictEqual(note, saved)) writePurgeNote(stateDir, route.space, note);
    return undoneIn(note);
  }

  /** Deletes all in `.state/` that was derived from the files or the transcripts. It is rebuilt without what was purged. */
  private async dropDerived(route: Route, purges: Purge[]): Promise<void> {
    const { stateDir } = this;
    await this.files.locked("private", () => {
      this.elsewhere.forget(purges);
      const status = statusFile(syncDirOf(this.files, route.space));
      // Every project's ready brief may show the user's own space.
      const ready = readyFolder(this.home);
      for (const path of [join(stateDir, "cache"), join(stateDir, "capture"), this.failures.path, status, ready]) {
        rmSync(path, { recursive: true, force: true });
      }
    });
    await this.files.locked(route.space, () => removeLeftovers(this.files.folder(route.space)));
    await this.elsewhere.dropIndex();
    // A git remote that is in use clears its own copy and the idle ones. Without one, a former team's would stay.
    if (route.space === "shared" && !this.remotes.routes().some(({ url }) => isGit(url)))
      rmSync(gitCaches(this.home), { recursive: true, force: true, maxRetries: 3 });
  }

  /** The user's own places that this space synced to before its present remote. */
  private formerRoutes(route: Route): Route[] {
    const store = defaultStore(this.home);
    const own = ownAddress(this.routes.input());
    const left = knownRemotes(this.home).former.map((href) => new URL(href));
    return [
      ...(own.source === "default" ? [] : [own]),
      ...left.map((url) => ({ url, name: publicAddress(url), source: this.home.configFile })),
      ...(existsSync(store.name) ? [store] : []),
    ].flatMap((address) => (route.team || address.name !== route.name ? { ...address, space: route.space } : []));
  }

  /** Why a remote could not be cleared, if it could not. */
  private async clearRemote(route: Route, clear: typeof clearPresent): Promise<string[]> {
    try {
      await this.remotes.withStorage(route, (storage) =>
        this.engines[route.space].read(({ history, heads }) => clear(this.remotes.on(storage, route), history, heads)),
      );
      return [];
    } catch (error) {
      if (!isExpected(error)) throw error;
      return [`${route.name} may still hold older ${route.space} history. ${messageOf(error)}`];
    }
  }
}
