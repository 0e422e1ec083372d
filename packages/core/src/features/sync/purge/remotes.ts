import { CprError } from "../../../base/errors.ts";
import { generationOf } from "../../../model/commits/commit.ts";
import type { History } from "../history/history.ts";
import type { Remote } from "../remote/remote.ts";

/** The commits that a remote may hold after the purges at `heads`. */
function keptBy(history: History, heads: string[]): Set<string> {
  const gone = history.goneBehind(heads);
  return new Set([...history.ancestors(heads)].filter((id) => !gone.has(id)));
}

/** Deletes what a push's sweep does not reach: uploads that were cut short before the purge, copies and old versions. */
export async function clearPresent(remote: Remote, history: History, heads: string[]): Promise<void> {
  const kept = keptBy(history, heads);
  // A later commit that is unknown here may be on its way up from another machine.
  const last = [...history.goneBehind(heads)].reduce((highest, id) => Math.max(highest, generationOf(id)), 0);
  const old = [...(await remote.objects())].filter(([id]) => !kept.has(id) && generationOf(id) <= last);
  await remote.deleteObjects(old.flatMap(([, keys]) => keys));
  await remote.eraseExcept(kept);
}

/** Clears a remote that the folder has left. What came after the purge stays: it may be the present one by another name. */
export async function clearFormer(remote: Remote, history: History, heads: string[]): Promise<void> {
  const [ours, kept] = [history.ancestors(heads), keptBy(history, heads)];
  const listed = (await remote.list()).markers.filter(({ kind }) => kind === "head");
  if (!listed.every(({ id }) => ours.has(id))) {
    throw new CprError(
      "Some of it never reached this folder. Sync the clone or machine that wrote it with the present remote.",
    );
  }
  await remote.deleteObjects([...(await remote.objects())].flatMap(([id, keys]) => (kept.has(id) ? [] : keys)));
  await remote.deleteObjects(listed.flatMap(({ id, name }) => (kept.has(id) ? [] : name)));
  await remote.eraseExcept(kept);
}
