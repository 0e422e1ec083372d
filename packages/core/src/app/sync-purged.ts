import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isExpected, messageOf } from "../base/errors.ts";
import { removeLeftovers } from "../base/files/write.ts";
import { publicAddress } from "../base/places/address.ts";
import { forgotten } from "../features/capture/forgotten.ts";
import { dropIndex } from "../features/search/wiring.ts";
import type { SyncEngine } from "../features/sync/engine.ts";
import type { FolderState } from "../features/sync/folder/state.ts";
import { knownRemotes, updateKnownRemotes } from "../features/sync/known-remotes.ts";
import { clearFiles } from "../features/sync/purge-files.ts";
import { type PurgeNote, readPurgeNote, undoneIn, writePurgeNote } from "../features/sync/purge-note.ts";
import { clearFormer, clearPresent } from "../features/sync/remote/clear.ts";
import { defaultStore, ownAddress, type Route } from "../features/sync/routes.ts";
import { remoteOn, withStorage } from "../features/sync/wiring-remotes.ts";
import { routeInput, syncDirOf } from "../features/sync/wiring-state.ts";
import type { Purge } from "../model/commits/commit.ts";
import { SPACES, type Space } from "../model/spaces.ts";
import { home, project } from "../workspace/context.ts";
import { files } from "../workspace/memory/files.ts";
import type { Workspace } from "../workspace/open.ts";
import { failures } from "../workspace/state/failure-log.ts";

/** Deletes all in `.state/` that was derived from the files or the transcripts. It is rebuilt without what was purged. */
async function dropDerived(workspace: Workspace, route: Route, purges: Purge[]): Promise<void> {
  const { use } = workspace;
  const { stateDir } = use(project);
  await use(files).locked("private", () => {
    use(forgotten).add(purges);
    const status = join(syncDirOf(workspace, route.space), "status.json");
    for (const path of [join(stateDir, "cache"), join(stateDir, "capture"), use(failures).path, status]) {
      rmSync(path, { recursive: true, force: true });
    }
  });
  await use(files).locked(route.space, () => removeLeftovers(use(files).folder(route.space)));
  await dropIndex(workspace);
}

/** The user's own places that this space synced to before its present remote. */
function formerRoutes(workspace: Workspace, route: Route): Route[] {
  const { use } = workspace;
  const store = defaultStore(use(home));
  const own = ownAddress(routeInput(workspace));
  const left = knownRemotes(use(home)).former.map((href) => new URL(href));
  return [
    ...(own.source === "default" ? [] : [own]),
    ...left.map((url) => ({ url, name: publicAddress(url), source: use(home).configFile })),
    ...(existsSync(store.name) ? [store] : []),
  ].flatMap((address) => (route.team || address.name !== route.name ? { ...address, space: route.space } : []));
}

const FILES = "files";
const placeOf = ({ name, team }: Pick<Route, "name" | "team">): string => `${team ? "team" : "own"} ${name}`;

/** Why a remote could not be cleared, if it could not. */
async function clearRemote(
  workspace: Workspace,
  engine: SyncEngine,
  route: Route,
  clear: typeof clearPresent,
): Promise<string[]> {
  try {
    await withStorage(workspace, route, (storage) =>
      engine.read(({ history, heads }) => clear(remoteOn(workspace, storage, route), history, heads)),
    );
    return [];
  } catch (error) {
    if (!isExpected(error)) throw error;
    return [`${route.name} may still hold older ${route.space} history. ${messageOf(error)}`];
  }
}

/**
 * Finishes each purge in each project, whichever machine it came from. A place that cannot be cleared is tried again
 * after every sync. Returns what is left undone.
 */
export async function afterPurges(
  workspace: Workspace,
  engine: SyncEngine,
  route: Route,
  { purges, sweep }: FolderState,
  sync: { failed: boolean; pull: boolean },
): Promise<string[]> {
  const { use } = workspace;
  const { stateDir } = use(project);
  const ids = purges.map(({ id }) => id).sort();
  const saved = readPurgeNote(stateDir, route.space);
  const isNew = saved.ids !== ids.join();
  if (isNew) await dropDerived(workspace, route, purges);
  const note: PurgeNote = isNew ? { ids: ids.join(), done: [], left: {} } : { ...structuredClone(saved), left: {} };
  /** `clear` gives undefined if it cannot be tried now. */
  const visit = async (place: string, clear: () => Promise<string[] | undefined>): Promise<void> => {
    if (note.done.includes(place)) return;
    const reasons = (await clear()) ?? saved.left[place];
    if (reasons?.length) note.left[place] = reasons;
    else if (reasons) note.done.push(place);
  };

  await visit(FILES, async () => {
    const left = await clearFiles(use(files), route.space, purges, note.files);
    note.files = [...left.keys()];
    return [...left.values()];
  });
  await visit(placeOf(route), async () => {
    if (sync.pull) return undefined;
    if (sync.failed) return sweep ? [`It has not reached ${route.name} yet.`] : undefined;
    return clearRemote(workspace, engine, route, clearPresent);
  });
  for (const former of formerRoutes(workspace, route)) {
    await visit(placeOf(former), async () =>
      sync.pull ? undefined : clearRemote(workspace, engine, former, clearFormer),
    );
  }
  if (!isDeepStrictEqual(note, saved)) writePurgeNote(stateDir, route.space, note);
  return undoneIn(note);
}

/** Has the next sync look at every place again, for copies that have turned up since. */
export function reopenPurges({ use }: Workspace, space: Space): void {
  const { stateDir } = use(project);
  const { ids, left } = readPurgeNote(stateDir, space);
  writePurgeNote(stateDir, space, { ids, done: [], left });
}

/** Stops retrying what is left undone, and forgets the former remotes among it. Returns what that was. */
export async function giveUpPurges(workspace: Workspace): Promise<string[]> {
  const { use } = workspace;
  const { stateDir } = use(project);
  const reasons: string[] = [];
  for (const space of SPACES) {
    const note = readPurgeNote(stateDir, space);
    const places = Object.keys(note.left);
    if (places.length === 0) continue;
    reasons.push(...Object.values(note.left).flat());
    writePurgeNote(stateDir, space, { ...note, done: [...note.done, ...places], left: {} });
    await updateKnownRemotes(use(home), "former", (all) =>
      all.filter((href) => !places.includes(placeOf({ name: publicAddress(new URL(href)) }))),
    );
  }
  return reasons;
}
